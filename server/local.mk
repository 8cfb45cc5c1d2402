# Every C file below server/ is part of the daemon. Tests link them too, with another main.
daemon_sources = $(filter-out server/main.c,$(patsubst $(srcdir)/%,%,$(wildcard \
	$(addprefix $(srcdir)/server/,*.c */*.c */*/*.c)))) generated/migrations.c generated/static_files.c
daemon_objects = $(sort $(daemon_sources:.c=.o))

if DAEMON
bin_PROGRAMS += kernelgated
endif
kernelgated_SOURCES = server/main.c
kernelgated_DEPENDENCIES = $(daemon_objects) libvalidators.a
kernelgated_LDADD = $(kernelgated_DEPENDENCIES) $(LIBRARY_LIBS) $(SERVER_LIBS)
CLEANFILES += generated/migrations.c generated/static_files.c $(daemon_objects) $(daemon_objects:.o=.d)

$(daemon_objects): %.o: %.c
	$(AM_V_CC)$(MKDIR_P) $(@D) && $(COMPILE) -MMD -MP -c -o $@ $<
-include $(daemon_objects:.o=.d)

# Migrations apply in the order of their numbers. A released one is never edited.
generated/migrations.c: $(sort $(wildcard $(srcdir)/migrations/*.sql))
	$(EMBED) kg_migrations $^ > $@
generated/static_files.c: $(srcdir)/static/openapi.json $(sort $(wildcard $(srcdir)/static/*.*))
	$(EMBED) kg_static_files $^ > $@

EXTRA_PROGRAMS += tests/tools/confined tests/tools/list_routes tests/tools/with_landlock
tests_tools_confined_DEPENDENCIES = $(kernelgated_DEPENDENCIES)
tests_tools_confined_LDADD = $(kernelgated_LDADD)
tests_tools_list_routes_DEPENDENCIES = $(kernelgated_DEPENDENCIES)
tests_tools_list_routes_LDADD = $(kernelgated_LDADD)
tests_tools_with_landlock_LDADD = $(SERVER_LIBS)

check_PROGRAMS += tests/unit/levels_test
tests_unit_levels_test_DEPENDENCIES = libtestsupport.a $(kernelgated_DEPENDENCIES)
tests_unit_levels_test_LDADD = server/trends/partition.o server/trends/levels.o $(LDADD)
