libvalidators_a_SOURCES += \
	validators/formats/json.c validators/formats/json.h \
	validators/formats/json_fault.c validators/formats/json_fault.h \
	validators/formats/json_schema/schema.h \
	validators/formats/regex.c validators/formats/regex.h \
	validators/formats/regex_rewrite.c validators/formats/regex_rewrite.h

check_PROGRAMS += tests/unit/json_test tests/unit/regex_test
EXTRA_PROGRAMS += tests/unit/json_tool tests/unit/regex_tool
