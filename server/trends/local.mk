kernelgate_SOURCES += cli/trends.c cli/trends_text.c cli/trends_text.h

check_PROGRAMS += tests/unit/steps_test
tests_unit_steps_test_SOURCES = tests/unit/steps_test.c \
	server/trends/partition.c server/trends/partition.h \
	server/trends/steps.c server/trends/steps.h

kernelgated_SOURCES += server/api/trends.c server/store/measurements.c server/store/measurements.h \
	server/trends/analyst.c server/trends/analyst.h
