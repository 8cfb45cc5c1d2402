libvalidators_a_SOURCES += \
	validators/formats/csv.c validators/formats/csv.h \
	validators/tensile_index/checker.c validators/tensile_index/checker.h \
	validators/tensile_index/contents.c validators/tensile_index/contents.h \
	validators/tensile_index/listing.c validators/tensile_index/listing.h \
	validators/tensile_index/names.c validators/tensile_index/names.h \
	validators/tensile_index/rules.c validators/tensile_index/rules.h \
	validators/tensile_index/table.c validators/tensile_index/table.h
