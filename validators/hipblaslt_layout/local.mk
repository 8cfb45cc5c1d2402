libvalidators_a_SOURCES += \
	validators/hipblaslt_layout/checker.c validators/hipblaslt_layout/checker.h
