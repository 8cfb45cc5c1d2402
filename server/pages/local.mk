kernelgated_SOURCES += server/pages/routes.c
