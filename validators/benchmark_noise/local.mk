libvalidators_a_SOURCES += \
	validators/base/statistics.c validators/base/statistics.h \
	validators/engine/measurement.c validators/engine/measurement.h \
	validators/benchmark_noise/checker.c validators/benchmark_noise/checker.h \
	validators/benchmark_noise/fields.c validators/benchmark_noise/fields.h \
	validators/benchmark_noise/file.c validators/benchmark_noise/file.h \
	validators/benchmark_noise/format.c validators/benchmark_noise/format.h \
	validators/benchmark_noise/google.c \
	validators/benchmark_noise/hyperfine.c \
	validators/benchmark_noise/keeper.c validators/benchmark_noise/keeper.h \
	validators/benchmark_noise/nvbench.c \
	validators/benchmark_noise/primbench.c \
	validators/benchmark_noise/rules.c validators/benchmark_noise/rules.h \
	validators/benchmark_noise/summary.c validators/benchmark_noise/summary.h

check_PROGRAMS += tests/unit/measurement_test tests/unit/statistics_test
