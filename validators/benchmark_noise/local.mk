libvalidators_a_SOURCES += \
	validators/benchmark_noise/checker.c validators/benchmark_noise/checker.h
