#include "server/store/history/projects.h"

#include "server/branch.h"
#include "server/store/db/sql.h"
#include "server/store/history/sweep.h"
#include "server/store/state/default_branch.h"
#include "server/store/state/state.h"
#include "server/store/trends/alerts.h"

/* Uploads wait while a transaction is written, so it ends after this long. */
static const double seconds_at_once = 0.05;

/* It goes from name to name in the index, and so reads one run of each project. */
struct kg_texts kg_store_list_project_names(struct kg_store *store, const char *only,
                                            struct kg_arena *arena)
{
    static const char sql[] =
        "WITH RECURSIVE known (name) AS ("
        "  SELECT min(project) FROM run WHERE NOT retired AND project >= coalesce(?1, '')"
        "  UNION ALL SELECT (SELECT min(project) FROM run WHERE NOT retired AND project > name)"
        "  FROM known WHERE name IS NOT NULL AND ?1 IS NULL)"
        " SELECT name FROM known WHERE name = coalesce(?1, name)"
        " AND name NOT IN (SELECT name FROM project WHERE removing)";

    return kg_sql_texts(KG_QUERY(store, sql, TEXT(only)), arena);
}

struct kg_project_counts kg_store_count_project(struct kg_store *store, const char *project)
{
    struct kg_project_counts counts = { 0 };
    struct kg_query row =
        KG_QUERY(store,
                 "SELECT count(*), max(id), (SELECT count(*) FROM scope JOIN violation"
                 "  ON violation.scope = scope.id WHERE scope.project = ?1 AND open = 1)"
                 " FROM run WHERE NOT retired AND project = ?1",
                 TEXT(project));

    while (kg_sql_next(&row)) {
        counts.runs = kg_sql_int(&row);
        counts.last_run = kg_sql_int(&row);
        counts.open_violations = kg_sql_int(&row);
    }
    return counts;
}

size_t kg_store_count_open_alerts(struct kg_store *store, const char *project, const char *branch)
{
    struct kg_alert_filter filter = { .state = KG_ALERT_OPEN, .of = { project, .branch = branch } };
    struct kg_arena arena = { 0 };
    size_t count =
        kg_store_list_alerts(store, &filter, &(struct kg_page){ .limit = INT32_MAX }, &arena).count;

    kg_arena_free(&arena);
    return count;
}

struct kg_texts kg_store_list_branches(struct kg_store *store, const char *project,
                                       struct kg_arena *arena)
{
    struct kg_clauses clauses = { 0 };

    KG_CLAUSE(&clauses, "SELECT DISTINCT branch FROM scope WHERE branch NOT" KG_IS_PULL_REQUEST,
              NO_VALUES);
    KG_CLAUSE(&clauses, " AND project = ?", TEXT(project));
    KG_CLAUSE(&clauses, " ORDER BY branch" KG_IS_TAG ", branch", NO_VALUES);
    return kg_sql_texts(kg_sql_query_clauses(store, &clauses), arena);
}

void kg_store_set_default_branch(struct kg_store *store, const char *project, const char *branch)
{
    kg_store_begin_write(store);
    kg_store_choose_default_branch(store, project, branch);
    kg_store_update_state(store, project);
    kg_store_commit(store);
}

bool kg_store_begin_removal(struct kg_store *store, const char *project, struct kg_arena *arena,
                            struct kg_queued_runs *cancelled)
{
    kg_store_begin_write(store);
    bool found = KG_EXECUTE(store,
                            "REPLACE INTO project (name, removing) SELECT ?1, true"
                            " WHERE EXISTS (SELECT 1 FROM project WHERE name = ?1)"
                            " OR EXISTS (SELECT 1 FROM run WHERE project = ?1 AND NOT retired)",
                            TEXT(project));
    struct kg_queued_runs queue = kg_store_list_queue(store, arena);

    *cancelled = (struct kg_queued_runs){ 0 };
    for (size_t i = 0; i < queue.count; i++) {
        struct kg_queued *queued = &queue.items[i];
        if (!kg_store_get_run(store, queued->run.id, project, arena, &queued->run))
            continue;
        KG_EXECUTE(store, "DELETE FROM run WHERE id = ?", INT(queued->run.id));
        KG_PUSH(arena, cancelled, *queued);
    }
    if (!kg_store_commit(store))
        cancelled->count = 0;
    return found;
}

#define SOME(table, others)                                                                        \
    "DELETE FROM " table " WHERE rowid IN (SELECT " table ".rowid FROM " others " LIMIT 1000)"
#define OF_BENCHMARKS(table)                                                                       \
    SOME(table, "benchmark AS b CROSS JOIN " table " ON benchmark = b.id WHERE project = ?1")
#define OF_PROJECT(table) SOME(table, table " WHERE project = ?1")

static bool remove_series(struct kg_store *store, const char *project)
{
    int64_t series = KG_SELECT_INT(store,
                                   "SELECT series.id FROM benchmark AS b CROSS JOIN series"
                                   " ON benchmark = b.id WHERE project = ?",
                                   TEXT(project));

    KG_EXECUTE(store, "DELETE FROM measurement WHERE series = ?", INT(series));
    return KG_EXECUTE(store, "DELETE FROM series WHERE id = ?", INT(series));
}

/* Rows go before those that they refer to. */
static bool remove_derived_rows(struct kg_store *store, const char *project)
{
    static const char *const statements[] = {
        OF_PROJECT("alert"),
        OF_BENCHMARKS("trend"),
        OF_BENCHMARKS("result"),
        OF_PROJECT("benchmark"),
        SOME("violation", "scope AS s CROSS JOIN violation ON scope = s.id WHERE project = ?1"),
        OF_PROJECT("waiver"),
    };

    for (size_t i = 0; i < KG_COUNT(statements); i++) {
        if (KG_EXECUTE(store, statements[i], TEXT(project)))
            return true;
    }
    return false;
}

/* The newest go first, since a part refers to its whole. No index has the runs that retention has
 * hidden, so the search goes on from `*below`. */
static bool remove_run(struct kg_store *store, const char *project, int64_t *below)
{
    *below =
        KG_SELECT_INT(store, "SELECT id FROM run WHERE +project = ? AND id < ? ORDER BY id DESC",
                      TEXT(project), INT(*below));
    kg_store_drop_report(store, project, *below);
    return KG_EXECUTE(store, "DELETE FROM run WHERE id = ?", INT(*below));
}

static void remove_some(struct kg_store *store, const char *project)
{
    double end = kg_clock_monotonic() + seconds_at_once;
    int64_t below = INT64_MAX;

    while (remove_series(store, project) || remove_derived_rows(store, project) ||
           remove_run(store, project, &below) ||
           KG_EXECUTE(store, OF_PROJECT("scope"), TEXT(project))) {
        if (kg_clock_monotonic() > end)
            return;
    }
    KG_EXECUTE(store, "DELETE FROM project WHERE name = ?", TEXT(project));
}

static const char *next_to_remove(struct kg_store *store, const char *project,
                                  struct kg_arena *arena)
{
    return kg_sql_first_text(
        KG_QUERY(store, "SELECT name FROM project WHERE removing AND name = coalesce(?, name)",
                 TEXT(project)),
        arena);
}

bool kg_store_continue_removal(struct kg_store *store, const char *project)
{
    struct kg_arena arena = { 0 };
    bool goes_on = next_to_remove(store, project, &arena);

    if (goes_on) {
        /* Another thread may have finished while this one waited for its turn. */
        kg_store_begin_write(store);
        if ((project = next_to_remove(store, project, &arena)))
            remove_some(store, project);
        goes_on = kg_store_commit(store);
    }
    kg_arena_free(&arena);
    return goes_on;
}
