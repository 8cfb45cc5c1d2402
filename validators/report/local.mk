libvalidators_a_SOURCES += \
	validators/report/codequality.c validators/report/codequality.h \
	validators/report/format.c validators/report/format.h \
	validators/report/github.c validators/report/github.h \
	validators/report/groups.c validators/report/groups.h \
	validators/report/html.c validators/report/html.h \
	validators/report/html_findings.c \
	validators/report/html_summary.c \
	validators/report/html_text.c validators/report/html_text.h \
	validators/report/json.c validators/report/json.h \
	validators/report/junit.c validators/report/junit.h \
	validators/report/markdown.c validators/report/markdown.h \
	validators/report/markup.c validators/report/markup.h \
	validators/report/outcome.c validators/report/outcome.h \
	validators/report/sarif.c validators/report/sarif.h \
	validators/report/text.c validators/report/text.h

nodist_libvalidators_a_SOURCES += validators/report/html_style.c
CLEANFILES += validators/report/html_style.c

validators/report/html_style.c: static/report.css
	$(EMBED) kg_html_style $^ > $@
