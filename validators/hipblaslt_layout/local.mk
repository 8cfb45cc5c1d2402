libvalidators_a_SOURCES += \
	validators/hipblaslt_layout/arch_dir.c validators/hipblaslt_layout/arch_dir.h \
	validators/hipblaslt_layout/checker.c validators/hipblaslt_layout/checker.h \
	validators/hipblaslt_layout/contents.c validators/hipblaslt_layout/contents.h \
	validators/hipblaslt_layout/rules.c validators/hipblaslt_layout/rules.h
