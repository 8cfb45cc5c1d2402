libvalidators_a_SOURCES += \
	validators/tensile_logic/checker.c validators/tensile_logic/checker.h
