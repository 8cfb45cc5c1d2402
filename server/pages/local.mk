kernelgated_SOURCES += \
	server/pages/alerts.c \
	server/pages/api_reference.c \
	server/pages/assets.c \
	server/pages/chart.c server/pages/chart.h \
	server/pages/comparison.c server/pages/comparison.h \
	server/pages/form.c server/pages/form.h \
	server/pages/heat_map.c server/pages/heat_map.h \
	server/pages/link.c server/pages/link.h \
	server/pages/noise.c \
	server/pages/overlay.c server/pages/overlay.h \
	server/pages/overview.c \
	server/pages/points.c server/pages/points.h \
	server/pages/routes.c server/pages/pages.h \
	server/pages/rules.c \
	server/pages/run.c \
	server/pages/runs.c \
	server/pages/series.c \
	server/pages/series_chart.c server/pages/series_chart.h \
	server/pages/shifts.c server/pages/shifts.h \
	server/pages/sign_in.c \
	server/pages/upload.c \
	server/pages/view.c server/pages/view.h \
	server/pages/violation.c \
	server/pages/violations.c server/pages/violations.h \
	server/pages/waivers.c server/pages/waivers.h \
	server/store/history/overview.c server/store/history/overview.h

STATIC_FILES += static/charts.css static/dashboard.css static/icon.svg static/menus.js static/report.css \
	static/files.js static/sign-in.js static/tooltips.js static/upload.js
