libvalidators_a_SOURCES += \
	validators/tensile_index/checker.c validators/tensile_index/checker.h
