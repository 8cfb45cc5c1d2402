# Every C file below validators/ is part of the library, so a new checker's folder needs no line
# here. The files in checkers/NAME/assets/ are compiled in as kg_NAME_assets.
library_sources = $(patsubst $(srcdir)/%,%,$(wildcard $(addprefix $(srcdir)/validators/, \
	*/*.c */*/*.c */*/*/*.c)))
asset_sources = $(patsubst $(srcdir)/validators/checkers/%/assets/.,generated/%_assets.c, \
	$(wildcard $(srcdir)/validators/checkers/*/assets/.))
generated_sources = $(asset_sources) generated/html_style.c
library_objects = $(sort $(library_sources:.c=.o) $(generated_sources:.c=.o))

noinst_LIBRARIES = libvalidators.a
libvalidators_a_SOURCES =
libvalidators_a_LIBADD = $(library_objects)
libvalidators_a_DEPENDENCIES = $(library_objects)
CLEANFILES += $(generated_sources) $(library_objects) $(library_objects:.o=.d)

$(library_objects): %.o: %.c
	$(AM_V_CC)$(MKDIR_P) $(@D) && $(COMPILE) -MMD -MP -c -o $@ $<
-include $(library_objects:.o=.d)

generated/html_style.c: static/report.css
	$(EMBED) kg_html_style $^ > $@

.SECONDEXPANSION:
$(asset_sources): generated/%_assets.c: $$(wildcard $(srcdir)/validators/checkers/%/assets/*.*)
	$(EMBED) kg_$*_assets $^ > $@
