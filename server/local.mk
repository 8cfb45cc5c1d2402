if DAEMON
bin_PROGRAMS += kernelgated
endif
kernelgated_LDADD = libvalidators.a $(LIBRARY_LIBS) $(SERVER_LIBS)
kernelgated_SOURCES = \
	server/api/badge.c \
	server/api/catalogues.c \
	server/api/openapi.c server/api/openapi.h \
	server/api/operations.c \
	server/api/projects.c server/api/projects.h \
	server/api/runs.c server/api/runs.h \
	server/api/submit.c \
	server/api/violations.c server/api/violations.h \
	server/api/waivers.c server/api/waivers.h \
	server/commands/backup.c server/commands/backup.h \
	server/commands/command.h \
	server/commands/token.c server/commands/token.h \
	server/config.c server/config.h \
	server/background.c server/background.h server/daemon.h server/serve.c server/serve.h \
	server/data_dir.c server/data_dir.h \
	server/files.c server/files.h \
	server/http/access.c server/http/access.h \
	server/http/deadlines.c \
	server/http/exchange.c \
	server/http/listener.c server/http/listener.h \
	server/http/parameters.c server/http/parameters.h \
	server/http/private.h \
	server/http/reply.c server/http/reply.h \
	server/http/request.c server/http/request.h \
	server/http/route.c server/http/route.h \
	server/http/session.c server/http/session.h \
	server/http/tls.c \
	server/http/upload.c server/http/upload.h \
	server/janitor.c server/janitor.h \
	server/jobs/allowed.c server/jobs/allowed.h \
	server/jobs/confine.c server/jobs/confine.h \
	server/jobs/dispatcher.c server/jobs/dispatcher.h \
	server/jobs/landlock.c server/jobs/landlock.h \
	server/jobs/order.c server/jobs/order.h \
	server/jobs/outcome.c server/jobs/outcome.h \
	server/jobs/spool.c server/jobs/spool.h \
	server/jobs/supervisor.c server/jobs/supervisor.h \
	server/jobs/syscalls.c server/jobs/syscalls.h \
	server/jobs/worker.c server/jobs/worker.h \
	server/log.c server/log.h \
	server/main.c \
	server/metrics.c server/metrics.h \
	server/routes.c server/routes.h \
	server/standing.c server/standing.h \
	server/store/alert_news.c server/store/alert_news.h \
	server/store/attempts.c server/store/attempts.h \
	server/store/backup.c server/store/backup.h \
	server/store/baselines.c server/store/baselines.h \
	server/store/comparison.c server/store/comparison.h \
	server/store/content.c server/store/content.h \
	server/store/database.c server/store/database.h \
	server/store/findings.c server/store/findings.h \
	server/store/history.c server/store/history.h \
	server/store/ledger.c server/store/ledger.h \
	server/store/migrate.c server/store/migrate.h \
	server/store/notices.c server/store/notices.h \
	server/store/pool.c server/store/pool.h \
	server/store/projects.c server/store/projects.h \
	server/store/queue.c server/store/queue.h \
	server/store/parts.c server/store/parts.h \
	server/store/reports.c server/store/reports.h \
	server/store/retention.c server/store/retention.h \
	server/store/runs.c server/store/runs.h \
	server/store/short_forms.c server/store/short_forms.h \
	server/store/snapshot.c server/store/snapshot.h \
	server/store/sql.c server/store/sql.h \
	server/store/state.c server/store/state.h \
	server/store/store.c server/store/store.h \
	server/store/order.h \
	server/store/stories.c server/store/stories.h \
	server/store/sweep.c server/store/sweep.h \
	server/store/tallies.c server/store/tallies.h \
	server/store/tokens.c server/store/tokens.h \
	server/store/violations.c server/store/violations.h \
	server/store/waivers.c server/store/waivers.h \
	server/store/waiving.c server/store/waiving.h

# In order. A released migration is never edited.
MIGRATIONS = migrations/0001_runs.sql migrations/0002_trends.sql migrations/0003_parts.sql \
	migrations/0004_history.sql migrations/0005_access.sql migrations/0006_alerts.sql \
	migrations/0007_state.sql migrations/0008_times.sql
STATIC_FILES = static/openapi.json

nodist_kernelgated_SOURCES = server/migrations.c server/static_files.c
CLEANFILES += $(nodist_kernelgated_SOURCES)
EXTRA_DIST += $(MIGRATIONS) $(STATIC_FILES)

server/migrations.c: $(MIGRATIONS)
	$(EMBED) kg_migrations $^ > $@
server/static_files.c: $(STATIC_FILES)
	$(EMBED) kg_static_files $^ > $@

# Test tools that are the daemon with another main.
DAEMON_PARTS = $(filter-out server/main.$(OBJEXT),$(kernelgated_OBJECTS)) libvalidators.a
EXTRA_PROGRAMS += tests/tools/confined tests/tools/list_routes tests/tools/with_landlock
tests_tools_confined_DEPENDENCIES = $(DAEMON_PARTS)
tests_tools_confined_LDADD = $(DAEMON_PARTS) $(LIBRARY_LIBS) $(SERVER_LIBS)
tests_tools_list_routes_DEPENDENCIES = $(DAEMON_PARTS)
tests_tools_list_routes_LDADD = $(tests_tools_confined_LDADD)
tests_tools_with_landlock_LDADD = $(SERVER_LIBS)
