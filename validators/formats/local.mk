libvalidators_a_SOURCES += \
	validators/formats/json.c validators/formats/json.h \
	validators/formats/json_fault.c validators/formats/json_fault.h \
	validators/formats/json_schema/assertions.c validators/formats/json_schema/assertions.h \
	validators/formats/json_schema/children.c validators/formats/json_schema/children.h \
	validators/formats/json_schema/combinators.c validators/formats/json_schema/combinators.h \
	validators/formats/json_schema/compile.c \
	validators/formats/json_schema/compiled.c validators/formats/json_schema/compiled.h \
	validators/formats/json_schema/cycle.c validators/formats/json_schema/cycle.h \
	validators/formats/json_schema/evaluate.c validators/formats/json_schema/evaluate.h \
	validators/formats/json_schema/keyword.c validators/formats/json_schema/keyword.h \
	validators/formats/json_schema/meta.c validators/formats/json_schema/meta.h \
	validators/formats/json_schema/registry.c validators/formats/json_schema/registry.h \
	validators/formats/json_schema/schema.h \
	validators/formats/json_schema/uri.c validators/formats/json_schema/uri.h \
	validators/formats/json_schema/visit.c validators/formats/json_schema/visit.h \
	validators/formats/regex.c validators/formats/regex.h \
	validators/formats/regex_rewrite.c validators/formats/regex_rewrite.h

check_PROGRAMS += tests/unit/json_test tests/unit/json_schema_test tests/unit/regex_test
EXTRA_PROGRAMS += tests/unit/json_tool tests/unit/regex_tool tests/unit/json_schema_tool
