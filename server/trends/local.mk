kernelgate_SOURCES += cli/trends.c cli/trends_text.c cli/trends_text.h

check_PROGRAMS += tests/unit/steps_test
tests_unit_steps_test_SOURCES = tests/unit/steps_test.c \
	server/trends/partition.c server/trends/partition.h \
	server/trends/steps.c server/trends/steps.h
