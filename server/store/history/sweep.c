#include "server/store/history/sweep.h"

#include "server/store/db/content.h"
#include "server/store/db/sql.h"
#include "server/store/runs/findings.h"

enum { LISTS_AT_ONCE = 500, ROWS_AT_ONCE = 20000 };

void kg_store_drop_report(struct kg_store *store, const char *project, int64_t run)
{
    struct kg_query row =
        KG_QUERY(store,
                 "DELETE FROM report WHERE run = ?"
                 " RETURNING findings, summary, marks, coverage, inventory, timed_series, presence",
                 INT(run));
    int64_t contents[7] = { 0 };

    while (kg_sql_next(&row)) {
        for (size_t i = 0; i < KG_COUNT(contents); i++)
            contents[i] = kg_sql_int(&row);
    }
    KG_EXECUTE(store,
               "INSERT OR IGNORE INTO dropped_list SELECT ?1, ?2"
               " WHERE ?1 AND NOT EXISTS (SELECT 1 FROM report WHERE findings = ?1)",
               INT(contents[0]), TEXT(project));
    for (size_t i = 0; i < KG_COUNT(contents); i++)
        kg_content_drop(store, contents[i]);
    KG_EXECUTE(store, "DELETE FROM slowdown WHERE run = ?", INT(run));
}

/* The rows of one project that no list is known to use. A row that is unused once stays so, since a
 * run takes rows only from lists that exist. */
struct orphans {
    struct kg_arena arena;
    const char *project;
    KG_VECTOR(int64_t) lists;
    uint8_t *bits; /* by id */
    int64_t last_id;
    size_t count;
};

static bool is_orphan(const struct orphans *orphans, int64_t id)
{
    return orphans->bits[id / 8] >> id % 8 & 1;
}

static void mark_list(struct kg_store *store, struct orphans *orphans, int64_t content, bool unused)
{
    struct kg_arena arena = { 0 };
    size_t count;
    const int64_t *ids = kg_store_decode_ids(store, content, &arena, &count);

    for (size_t i = 0; i < count; i++) {
        if (ids[i] < 0 || ids[i] > orphans->last_id || is_orphan(orphans, ids[i]) == unused)
            continue;
        orphans->bits[ids[i] / 8] ^= 1 << ids[i] % 8;
        orphans->count += unused ? 1 : -1;
    }
    kg_arena_free(&arena);
}

static void take_dropped_lists(struct kg_store *store, struct orphans *orphans)
{
    struct kg_query row = KG_QUERY(store,
                                   "SELECT content, project FROM dropped_list WHERE project ="
                                   " (SELECT project FROM dropped_list) LIMIT ?",
                                   INT(LISTS_AT_ONCE));

    while (kg_sql_next(&row)) {
        int64_t content = kg_sql_int(&row);
        orphans->project = kg_sql_text(&row, &orphans->arena);
        KG_PUSH(&orphans->arena, &orphans->lists, content);
    }
}

/* Rows are shared only within a project. */
static void find_orphans(struct kg_store *store, struct orphans *orphans)
{
    orphans->last_id = KG_SELECT_INT(store, "SELECT last FROM finding_counter", NO_VALUES);
    orphans->bits = kg_arena_alloc(&orphans->arena, (size_t)orphans->last_id / 8 + 1, 1);
    for (size_t i = 0; i < orphans->lists.count; i++)
        mark_list(store, orphans, orphans->lists.items[i], true);

    /* A trial has no scope, and a run that retention has hidden is in no index by project. */
    struct kg_query live = KG_QUERY(
        store,
        "SELECT DISTINCT findings FROM report WHERE run IN ("
        " SELECT run.id FROM scope JOIN run ON run.scope = scope.id WHERE scope.project = ?1"
        " UNION ALL SELECT id FROM run WHERE project = ?1 AND NOT retired)",
        TEXT(orphans->project));
    while (orphans->count && kg_sql_next(&live))
        mark_list(store, orphans, kg_sql_int(&live), false);
    kg_sql_close(&live);
}

static void remove_orphans(struct kg_store *store, struct orphans *orphans)
{
    for (int64_t id = 0; orphans->count && !kg_store_failure(store);) {
        kg_store_begin_write(store);
        for (size_t removed = 0; orphans->count && removed < ROWS_AT_ONCE; id++) {
            if (!is_orphan(orphans, id))
                continue;
            KG_EXECUTE(store, "DELETE FROM finding WHERE id = ?", INT(id));
            orphans->count--;
            removed++;
        }
        kg_store_commit(store);
    }
    kg_store_begin_write(store);
    for (size_t i = 0; i < orphans->lists.count; i++) {
        KG_EXECUTE(store, "DELETE FROM dropped_list WHERE content = ?",
                   INT(orphans->lists.items[i]));
        kg_content_drop(store, orphans->lists.items[i]);
    }
    kg_store_commit(store);
}

void kg_store_sweep(struct kg_store *store)
{
    for (bool more = true; more;) {
        struct orphans orphans = { 0 };
        kg_store_begin_read(store);
        take_dropped_lists(store, &orphans);
        if (orphans.lists.count)
            find_orphans(store, &orphans);
        more = kg_store_commit(store) && orphans.lists.count;
        if (more)
            remove_orphans(store, &orphans);
        kg_arena_free(&orphans.arena);
    }
}
