#include "server/store/history/retention.h"

#include "server/branch.h"
#include "server/store/db/sql.h"
#include "server/store/history/sweep.h"
#include "server/store/runs/scopes.h"
#include "server/store/state/attempts.h"
#include "server/store/trends/exclusions.h"

/* Uploads wait while a transaction is written, so it ends after this long. */
static const double seconds_at_once = 0.1;

enum { CANDIDATES_AT_ONCE = 200 };

#define RETIRE                                                                                     \
    "UPDATE run SET retired = 1, idempotency_key = NULL, request_digest = NULL, error = NULL"

#define SHOWS_OPEN_VIOLATION " EXISTS (SELECT 1 FROM violation WHERE last_run = run.id AND +open)"

struct old_run {
    int64_t id, scope;
    const char *project;
};

struct old_runs {
    struct old_run *items;
    size_t count, capacity;
};

static struct old_runs read_runs(struct kg_query row, struct kg_arena *arena)
{
    struct old_runs runs = { 0 };

    while (kg_sql_next(&row)) {
        struct old_run run = { .id = kg_sql_int(&row) };
        run.scope = kg_sql_int(&row);
        run.project = kg_sql_text(&row, arena);
        KG_PUSH(arena, &runs, run);
    }
    return runs;
}

static struct old_runs find_old_runs(struct kg_store *store, int64_t before, struct kg_arena *arena)
{
    static const char sql[] =
        "SELECT id, scope, project FROM run WHERE NOT retired AND time < ?1 AND finished"
        " AND id NOT IN (SELECT baseline FROM run WHERE NOT retired AND time >= ?1 AND baseline"
        "  UNION SELECT current_run FROM scope WHERE current_run"
        "  UNION SELECT coalesce((SELECT id FROM run WHERE run.scope = scope.id AND NOT excluded"
        "   AND NOT truncated" KG_NEWEST_FIRST "), 0) FROM scope"
        "  UNION SELECT value FROM json_each(?3)) AND NOT" SHOWS_OPEN_VIOLATION
        " ORDER BY time LIMIT ?2";

    return read_runs(KG_QUERY(store, sql, INT(before), INT(CANDIDATES_AT_ONCE),
                              TEXT(kg_store_list_unchecked_runs(store, arena))),
                     arena);
}

void kg_store_restore_runs(struct kg_store *store, int64_t scope)
{
    KG_EXECUTE(store,
               "UPDATE run SET retired = false WHERE scope = ?1 AND retired"
               " AND (id = (SELECT current_run FROM scope WHERE id = ?1) OR" SHOWS_OPEN_VIOLATION
               ")",
               INT(scope));
}

/* A correction needs the findings of such a run to replay it. */
static bool marks_history(struct kg_store *store, const struct old_run *run)
{
    return KG_SELECT_INT(store,
                         "SELECT EXISTS (SELECT 1 FROM event WHERE run = ?1) OR EXISTS (SELECT 1"
                         " FROM violation WHERE first_run = ?1 OR last_run = ?1)",
                         INT(run->id));
}

static void retire_run(struct kg_store *store, const struct old_run *run)
{
    KG_EXECUTE(store, RETIRE " WHERE id = ?", INT(run->id));
    if (!marks_history(store, run))
        kg_store_drop_report(store, run->project, run->id);
}

static size_t retire_some(struct kg_store *store, int64_t before,
                          struct old_runs (*find)(struct kg_store *, int64_t, struct kg_arena *),
                          void (*retire)(struct kg_store *, const struct old_run *))
{
    struct kg_arena arena = { 0 };
    size_t done = 0;

    kg_store_begin_write(store);
    struct old_runs runs = find(store, before, &arena);
    double end = kg_clock_monotonic() + seconds_at_once;
    while (done < runs.count && (done == 0 || kg_clock_monotonic() < end))
        retire(store, &runs.items[done++]);
    kg_arena_free(&arena);
    return kg_store_commit(store) ? done : 0;
}

size_t kg_store_retire_runs(struct kg_store *store, int64_t before)
{
    return retire_some(store, before, find_old_runs, retire_run);
}

/* Gives the last run of each. */
static struct old_runs find_old_pull_requests(struct kg_store *store, int64_t before,
                                              struct kg_arena *arena)
{
    static const char sql[] =
        "SELECT last.id, scope.id, scope.project FROM scope CROSS JOIN run AS last ON last.id ="
        " (SELECT id FROM run WHERE run.scope = scope.id ORDER BY time DESC, id DESC)"
        " WHERE last.time < ?1 AND scope.branch" KG_IS_PULL_REQUEST
        " AND scope.id NOT IN (SELECT used.scope FROM run JOIN run AS used ON used.id ="
        "  run.baseline WHERE NOT run.retired AND run.time >= ?1 AND used.scope)"
        " LIMIT ?2";

    return read_runs(KG_QUERY(store, sql, INT(before), INT(CANDIDATES_AT_ONCE)), arena);
}

static void retire_pull_request(struct kg_store *store, const struct old_run *last)
{
    struct kg_arena arena = { 0 };
    struct old_runs runs = read_runs(
        KG_QUERY(store, RETIRE ", scope = NULL WHERE scope = ? RETURNING id, scope, project",
                 INT(last->scope)),
        &arena);

    for (size_t i = 0; i < runs.count; i++) {
        kg_store_delete_measurements(store, runs.items[i].id);
        kg_store_drop_report(store, last->project, runs.items[i].id);
    }
    KG_EXECUTE(store, "DELETE FROM violation WHERE scope = ?", INT(last->scope));
    KG_EXECUTE(store, "DELETE FROM scope WHERE id = ?", INT(last->scope));
    kg_arena_free(&arena);
}

size_t kg_store_retire_pull_requests(struct kg_store *store, int64_t before)
{
    return retire_some(store, before, find_old_pull_requests, retire_pull_request);
}

static int64_t unused_pages(struct kg_store *store)
{
    return KG_SELECT_INT(store, "PRAGMA freelist_count", NO_VALUES);
}

bool kg_store_shrink(struct kg_store *store)
{
    kg_store_begin_write(store);
    int64_t before = unused_pages(store);
    kg_sql_script(store, "PRAGMA incremental_vacuum(512)");
    bool shrank = unused_pages(store) < before;
    return kg_store_commit(store) && shrank;
}
