libvalidators_a_SOURCES += \
	validators/nki_dataset/checker.c validators/nki_dataset/checker.h
