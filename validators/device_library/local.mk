# What hipblaslt-layout and tensile-index share.
libvalidators_a_SOURCES += \
	validators/device_library/arch.c validators/device_library/arch.h \
	validators/device_library/content.c validators/device_library/content.h \
	validators/device_library/folder.c validators/device_library/folder.h \
	validators/device_library/options.c validators/device_library/options.h \
	validators/device_library/rules.h \
	validators/formats/catalog.c validators/formats/catalog.h \
	validators/formats/code_object.c validators/formats/code_object.h \
	validators/formats/mapping.c validators/formats/mapping.h \
	validators/formats/msgpack.c validators/formats/msgpack.h \
	validators/formats/stream.c validators/formats/stream.h

# Packages, as device libraries are shipped in.
libvalidators_a_SOURCES += validators/input/rpm.c validators/input/rpm.h \
	validators/input/zip.c validators/input/zip.h
EXTRA_PROGRAMS += tests/unit/unpack
tests_unit_unpack_LDADD = libvalidators.a $(LIBRARY_LIBS)
