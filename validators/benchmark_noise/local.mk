libvalidators_a_SOURCES += \
	validators/engine/measurement.c validators/engine/measurement.h \
	validators/benchmark_noise/checker.c validators/benchmark_noise/checker.h
