kernelgated_SOURCES += \
	server/pages/assets.c \
	server/pages/form.c server/pages/form.h \
	server/pages/link.c server/pages/link.h \
	server/pages/routes.c server/pages/pages.h \
	server/pages/run.c \
	server/pages/runs.c \
	server/pages/sign_in.c \
	server/pages/view.c server/pages/view.h \
	server/pages/violations.c \
	server/pages/waivers.c server/pages/waivers.h \
	server/store/overview.c server/store/overview.h

STATIC_FILES += static/charts.css static/dashboard.css static/icon.svg static/report.css
