libvalidators_a_SOURCES += \
	validators/tensile_logic/checker.c validators/tensile_logic/checker.h \
	validators/tensile_logic/chip_ids.c validators/tensile_logic/chip_ids.h \
	validators/tensile_logic/custom_kernels.c validators/tensile_logic/custom_kernels.h \
	validators/tensile_logic/document.c validators/tensile_logic/document.h \
	validators/tensile_logic/extras.c validators/tensile_logic/extras.h \
	validators/tensile_logic/file.c validators/tensile_logic/file.h \
	validators/tensile_logic/header.c validators/tensile_logic/header.h \
	validators/tensile_logic/keys.c validators/tensile_logic/keys.h \
	validators/tensile_logic/known_bugs.c validators/tensile_logic/known_bugs.h \
	validators/tensile_logic/launch.c validators/tensile_logic/launch.h \
	validators/tensile_logic/lines.c validators/tensile_logic/lines.h \
	validators/tensile_logic/matrix.c validators/tensile_logic/matrix.h \
	validators/tensile_logic/problem.c validators/tensile_logic/problem.h \
	validators/tensile_logic/rules.c validators/tensile_logic/rules.h \
	validators/tensile_logic/selection.c validators/tensile_logic/selection.h \
	validators/tensile_logic/siblings.c validators/tensile_logic/siblings.h \
	validators/tensile_logic/solution.c validators/tensile_logic/solution.h \
	validators/tensile_logic/summary.c validators/tensile_logic/summary.h \
	validators/tensile_logic/tables.c validators/tensile_logic/tables.h \
	validators/tensile_logic/tally.c validators/tensile_logic/tally.h \
	validators/tensile_logic/value.c validators/tensile_logic/value.h \
	validators/tensile_logic/run.h \
	validators/formats/yaml_fast.c validators/formats/yaml_fast.h \
	validators/formats/yaml_fast_runs.h \
	validators/formats/yaml_fast_scanner.c validators/formats/yaml_fast_scanner.h

nodist_libvalidators_a_SOURCES += validators/tensile_logic/built_in_tables.c
CLEANFILES += validators/tensile_logic/built_in_tables.c
EXTRA_DIST += validators/tensile_logic/tables.json
validators/tensile_logic/built_in_tables.c: $(srcdir)/validators/tensile_logic/tables.json
	$(EMBED) kg_logic_built_in_tables $^ > $@

check_PROGRAMS += tests/unit/logic_history_test
EXTRA_PROGRAMS += tests/bench/yaml_events tests/tools/yaml_to_json \
	tests/tools/yaml_compare tests/tools/yaml_compare_portable
tests_tools_yaml_compare_SOURCES = tests/tools/yaml_compare.c \
	tests/tools/yaml_readers.c tests/tools/yaml_readers.h
tests_tools_yaml_compare_portable_SOURCES = $(tests_tools_yaml_compare_SOURCES) \
	validators/formats/yaml_fast.c validators/formats/yaml_fast_scanner.c
tests_tools_yaml_compare_portable_CPPFLAGS = $(AM_CPPFLAGS) -DKG_PORTABLE
tests_bench_yaml_events_LDADD = $(LIBRARY_LIBS)
