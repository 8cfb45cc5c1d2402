libvalidators_a_SOURCES += \
	validators/formats/json.c validators/formats/json.h \
	validators/formats/json_fault.c validators/formats/json_fault.h

check_PROGRAMS += tests/unit/json_test
EXTRA_PROGRAMS += tests/unit/json_tool
