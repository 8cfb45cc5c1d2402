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
	server/store/trends/alert_news.c server/store/trends/alert_news.h \
	server/store/state/attempts.c server/store/state/attempts.h \
	server/store/db/backup.c server/store/db/backup.h \
	server/store/runs/baselines.c server/store/runs/baselines.h \
	server/store/history/comparison.c server/store/history/comparison.h \
	server/store/db/content.c server/store/db/content.h \
	server/store/db/database.c server/store/db/database.h \
	server/store/runs/findings.c server/store/runs/findings.h \
	server/store/history/history.c server/store/history/history.h \
	server/store/history/ledger.c server/store/history/ledger.h \
	server/store/db/migrate.c server/store/db/migrate.h \
	server/store/state/notices.c server/store/state/notices.h \
	server/store/db/pool.c server/store/db/pool.h \
	server/store/history/projects.c server/store/history/projects.h \
	server/store/state/queue.c server/store/state/queue.h \
	server/store/runs/parts.c server/store/runs/parts.h \
	server/store/history/reports.c server/store/history/reports.h \
	server/store/history/retention.c server/store/history/retention.h \
	server/store/runs/runs.c server/store/runs/runs.h \
	server/store/db/search.c server/store/db/search.h \
	server/store/db/snapshot.c server/store/db/snapshot.h \
	server/store/db/sql.c server/store/db/sql.h \
	server/store/state/state.c server/store/state/state.h \
	server/store/db/store.c server/store/db/store.h \
	server/store/runs/order.h \
	server/store/history/stories.c server/store/history/stories.h \
	server/store/history/sweep.c server/store/history/sweep.h \
	server/store/state/open_errors.c server/store/state/open_errors.h \
	server/store/runs/tokens.c server/store/runs/tokens.h \
	server/store/runs/violations.c server/store/runs/violations.h \
	server/store/runs/waivers.c server/store/runs/waivers.h \
	server/store/state/waiving.c server/store/state/waiving.h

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
