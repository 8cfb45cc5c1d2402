kernelgate_SOURCES += cli/trends.c cli/trends_text.c cli/trends_text.h

kernelgated_SOURCES += \
	server/api/alerts.c server/api/alerts.h \
	server/api/comparison.c server/api/comparison.h \
	server/api/series.c server/api/series.h \
	server/api/trends.c \
	server/api/trends_csv.c server/api/trends_csv.h \
	server/api/trends_json.c server/api/trends_json.h \
	server/store/trends/alert_life.c server/store/trends/alert_life.h \
	server/store/trends/alerts.c server/store/trends/alerts.h \
	server/store/trends/analyses.c server/store/trends/analyses.h \
	server/store/trends/machine.c server/store/trends/machine.h \
	server/store/trends/exclusions.c server/store/trends/exclusions.h \
	server/store/trends/measurements.c server/store/trends/measurements.h \
	server/store/trends/noise.c server/store/trends/noise.h \
	server/store/trends/points.c server/store/trends/points.h \
	server/store/trends/series.c server/store/trends/series.h \
	server/store/trends/series_search.c server/store/trends/series_search.h \
	server/store/trends/timings.c server/store/trends/timings.h \
	server/store/trends/tracks.c server/store/trends/tracks.h \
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
