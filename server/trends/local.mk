kernelgate_SOURCES += cli/trends.c cli/trends_text.c cli/trends_text.h

kernelgated_SOURCES += \
	server/api/alerts.c server/api/alerts.h \
	server/api/comparison.c server/api/comparison.h \
	server/api/series.c server/api/series.h \
	server/api/trends.c \
	server/api/trends_csv.c server/api/trends_csv.h \
	server/api/trends_json.c server/api/trends_json.h \
	server/store/alert_life.c server/store/alert_life.h \
	server/store/alerts.c server/store/alerts.h \
	server/store/analyses.c server/store/analyses.h \
	server/store/machine.c server/store/machine.h \
	server/store/exclusions.c server/store/exclusions.h \
	server/store/measurements.c server/store/measurements.h \
	server/store/noise.c server/store/noise.h \
	server/store/points.c server/store/points.h \
	server/store/series.c server/store/series.h \
	server/store/series_search.c server/store/series_search.h \
	server/store/timings.c server/store/timings.h \
	server/store/tracks.c server/store/tracks.h \
	server/trends/analyst.c server/trends/analyst.h \
	server/trends/buckets.c server/trends/buckets.h \
	server/trends/changes.c server/trends/changes.h \
	server/trends/judge.c server/trends/judge.h \
	server/trends/machine.c server/trends/machine.h \
	server/trends/partition.c server/trends/partition.h \
	server/trends/review.c server/trends/review.h \
	server/trends/steps.c server/trends/steps.h \
	server/trends/threshold.c server/trends/threshold.h
STATIC_FILES += static/openapi-comparison.json static/openapi-trends.json

check_PROGRAMS += tests/unit/steps_test
tests_unit_steps_test_SOURCES = tests/unit/steps_test.c server/trends/partition.c server/trends/steps.c
check_PROGRAMS += tests/unit/machine_test
tests_unit_machine_test_SOURCES = tests/unit/machine_test.c server/trends/machine.c
