libvalidators_a_SOURCES += \
	validators/base/ascii.h validators/base/locator.h \
	validators/formats/python/lines.c validators/formats/python/lines.h \
	validators/formats/python/scan.c validators/formats/python/scan.h \
	validators/formats/python/statements.c validators/formats/python/statements.h \
	validators/formats/python/tokens.c validators/formats/python/tokens.h \
	validators/nki_dataset/checker.c validators/nki_dataset/checker.h

EXTRA_PROGRAMS += tests/tools/python_scan
