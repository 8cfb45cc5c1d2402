#include "server/store/retention.h"

#include "server/store/findings.h"
#include "server/store/sql.h"
#include "validators/base/text.h"

#define RETIRE                                                                                     \
    "UPDATE run SET retired = 1, idempotency_key = NULL, request_digest = NULL, error = NULL"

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

/* Dropping reports reads all of their project's, so it is done once for each. */
static bool ends_project(const struct old_runs *runs, size_t i)
{
    return i + 1 == runs->count ||
           !kg_text_equal(runs->items[i + 1].project, runs->items[i].project);
}

static struct old_runs find_old_runs(struct kg_store *store, int64_t before, size_t batch,
                                     struct kg_arena *arena)
{
    static const char sql[] =
        "SELECT id, scope, project FROM run WHERE NOT retired AND time < ?1 AND finished"
        " AND id NOT IN (SELECT baseline FROM run WHERE NOT retired AND time >= ?1 AND baseline"
        "  UNION SELECT current_run FROM scope WHERE current_run"
        "  UNION SELECT coalesce((SELECT id FROM run WHERE run.scope = scope.id AND NOT excluded"
        "   AND NOT truncated ORDER BY time DESC, id DESC), 0) FROM scope)"
        " ORDER BY project, time LIMIT ?2";

    return read_runs(KG_QUERY(store, sql, INT(before), INT(batch)), arena);
}

/* A replay needs the findings of such a run to tell the same story again. */
static bool marks_history(struct kg_store *store, const struct old_run *run)
{
    return KG_SELECT_INT(store,
                         "SELECT EXISTS (SELECT 1 FROM event WHERE run = ?1) OR EXISTS (SELECT 1"
                         " FROM violation WHERE scope = ?2 AND ?1 IN (first_run, last_run))",
                         INT(run->id), INT(run->scope));
}

size_t kg_store_retire_runs(struct kg_store *store, int64_t before, size_t batch)
{
    struct kg_arena arena = { 0 };
    KG_VECTOR(int64_t) unneeded = { 0 };

    kg_store_begin_write(store);
    struct old_runs runs = find_old_runs(store, before, batch, &arena);
    for (size_t i = 0; i < runs.count; i++) {
        const struct old_run *run = &runs.items[i];
        KG_EXECUTE(store, RETIRE " WHERE id = ?", INT(run->id));
        if (!marks_history(store, run))
            KG_PUSH(&arena, &unneeded, run->id);
        if (ends_project(&runs, i)) {
            kg_store_drop_reports(store, run->project, unneeded.items, unneeded.count);
            unneeded.count = 0;
        }
    }
    kg_arena_free(&arena);
    return kg_store_commit(store) ? runs.count : 0;
}

/* The last run of each. */
static struct old_runs find_old_pull_requests(struct kg_store *store, int64_t before, size_t batch,
                                              struct kg_arena *arena)
{
    static const char sql[] =
        "SELECT last.id, scope.id, scope.project FROM scope CROSS JOIN run AS last ON last.id ="
        " (SELECT id FROM run WHERE run.scope = scope.id ORDER BY time DESC, id DESC)"
        " WHERE last.time < ?1 AND last.base != scope.branch AND (scope.project, scope.branch)"
        "  NOT IN (SELECT project, base FROM run WHERE base IS NOT NULL)"
        " AND scope.id NOT IN (SELECT used.scope FROM run JOIN run AS used ON used.id ="
        "  run.baseline WHERE NOT run.retired AND run.time >= ?1 AND used.scope)"
        " ORDER BY scope.project LIMIT ?2";

    return read_runs(KG_QUERY(store, sql, INT(before), INT(batch)), arena);
}

size_t kg_store_retire_pull_requests(struct kg_store *store, int64_t before, size_t batch)
{
    struct kg_arena arena = { 0 };
    KG_VECTOR(int64_t) unneeded = { 0 };

    kg_store_begin_write(store);
    struct old_runs last = find_old_pull_requests(store, before, batch, &arena);
    for (size_t i = 0; i < last.count; i++) {
        int64_t scope = last.items[i].scope;
        for (struct kg_query row =
                 KG_QUERY(store, RETIRE ", scope = NULL WHERE scope = ? RETURNING id", INT(scope));
             kg_sql_next(&row);)
            KG_PUSH(&arena, &unneeded, kg_sql_int(&row));
        KG_EXECUTE(store, "DELETE FROM violation WHERE scope = ?", INT(scope));
        KG_EXECUTE(store, "DELETE FROM scope WHERE id = ?", INT(scope));
        if (ends_project(&last, i)) {
            kg_store_drop_reports(store, last.items[i].project, unneeded.items, unneeded.count);
            unneeded.count = 0;
        }
    }
    kg_arena_free(&arena);
    return kg_store_commit(store) ? last.count : 0;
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
