libvalidators_a_SOURCES += \
	validators/report/format.c validators/report/format.h \
	validators/report/groups.c validators/report/groups.h \
	validators/report/json.c validators/report/json.h \
	validators/report/markup.c validators/report/markup.h \
	validators/report/text.c validators/report/text.h
