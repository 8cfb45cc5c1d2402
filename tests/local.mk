# A test program is built from the .c file of its name. Those in check_PROGRAMS use Check; those in
# EXTRA_PROGRAMS are tools for the Python tests and the benchmarks.
check_LIBRARIES = libtestsupport.a
libtestsupport_a_SOURCES = tests/unit/support.c tests/unit/support.h
LDADD = libtestsupport.a libvalidators.a $(LIBRARY_LIBS) $(CHECK_LIBS)

check_PROGRAMS += \
	tests/unit/base_test \
	tests/unit/engine_test \
	tests/unit/json_schema_test \
	tests/unit/json_test \
	tests/unit/logic_history_test \
	tests/unit/machine_test \
	tests/unit/measurement_test \
	tests/unit/regex_test \
	tests/unit/statistics_test \
	tests/unit/tree_test \
	tests/unit/yaml_test
EXTRA_PROGRAMS += \
	tests/bench/selection \
	tests/bench/unbundle \
	tests/bench/yaml_events \
	tests/cli/render \
	tests/tools/python_scan \
	tests/tools/yaml_compare \
	tests/tools/yaml_compare_portable \
	tests/tools/yaml_to_json \
	tests/unit/json_schema_tool \
	tests/unit/json_tool \
	tests/unit/regex_tool \
	tests/unit/unpack
tests_bench_selection_LDADD = libvalidators.a $(LIBRARY_LIBS)
tests_bench_selection_LDFLAGS = $(AM_LDFLAGS) -Wl,--wrap=kg_support_add,--wrap=kg_workload_judge
tests_bench_unbundle_LDADD = $(LIBRARY_LIBS)
tests_bench_yaml_events_LDADD = $(LIBRARY_LIBS)
tests_tools_yaml_compare_SOURCES = tests/tools/yaml_compare.c \
	tests/tools/yaml_readers.c tests/tools/yaml_readers.h
tests_tools_yaml_compare_portable_SOURCES = $(tests_tools_yaml_compare_SOURCES) \
	validators/formats/yaml/fast.c validators/formats/yaml/fast_scanner.c
tests_tools_yaml_compare_portable_CPPFLAGS = $(AM_CPPFLAGS) -DKG_PORTABLE
tests_unit_unpack_LDADD = libvalidators.a $(LIBRARY_LIBS)

TESTS = $(check_PROGRAMS)
CLEANFILES += $(EXTRA_PROGRAMS)

.PHONY: test-programs
test-programs: $(bin_PROGRAMS) $(check_PROGRAMS) $(EXTRA_PROGRAMS)
