#include "server/store/runs/scopes.h"

#include "server/store/db/sql.h"

int64_t kg_store_enter_scope(struct kg_store *store, struct kg_run *run, const char *narrowing)
{
    const struct kg_value *labels =
        KG_VALUES(TEXT(run->project), TEXT(run->checker), TEXT(run->suite), TEXT(narrowing),
                  TEXT(run->branch), TEXT(run->testbed ? run->testbed : ""));

    run->scope =
        kg_sql_select_int(store,
                          "SELECT id FROM scope WHERE project = ? AND checker = ? AND suite = ?"
                          " AND narrowing = ? AND branch = ? AND testbed = ?",
                          labels);
    if (!run->scope)
        run->scope =
            kg_sql_insert(store,
                          "INSERT INTO scope (project, checker, suite, narrowing, branch, testbed)"
                          " VALUES (?, ?, ?, ?, ?, ?)",
                          labels);
    int64_t arrival =
        1 + KG_SELECT_INT(store, "SELECT max(arrival) FROM run WHERE scope = ?", INT(run->scope));
    KG_EXECUTE(
        store,
        "UPDATE run SET scope = ?1, time = ?2, commit_id = ?3, arrival = ?4, place_time = ?2,"
        " place_run = id WHERE id = ?5",
        INT(run->scope), INT(run->time), TEXT(run->commit), INT(arrival), INT(run->id));
    return arrival;
}

#define FIRST_ATTEMPT                                                                              \
    "(SELECT min(id) FROM run INDEXED BY run_unchecked WHERE status = 'error' AND project = "      \
    "own.project"                                                                                  \
    " AND branch = own.branch AND job = own.job AND commit_id = own.commit_id AND id < own.id "    \
    "AND NOT excluded)"

bool kg_store_may_know_commit(struct kg_store *store, const struct kg_run *run)
{
    return KG_SELECT_INT(
        store,
        "SELECT EXISTS (SELECT 1 FROM run WHERE scope = ?1 AND commit_id = ?2 AND id != ?3)"
        " OR EXISTS (SELECT 1 FROM run WHERE scope = ?1 AND base_commit = ?2)"
        " OR " FIRST_ATTEMPT " FROM run AS own WHERE id = ?3",
        INT(run->scope), TEXT(run->commit), INT(run->id));
}

int64_t kg_store_next_scope_of_attempt(struct kg_store *store, int64_t attempt, int64_t after)
{
    return KG_SELECT_INT(
        store,
        "SELECT min(run.scope) FROM run AS own JOIN run USING (job, commit_id, project)"
        " WHERE own.id = ? AND run.scope > ?",
        INT(attempt), INT(after));
}

struct kg_ranked_runs kg_store_list_ranks(struct kg_store *store, int64_t scope,
                                          struct kg_arena *arena)
{
    struct kg_query row = KG_QUERY(
        store,
        "SELECT own.id, own.time, own.arrival, own.commit_id, own.base_commit, own.excluded,"
        " own.time_given, attempt.time, attempt.id, own.place_time, own.place_run FROM run AS own"
        " LEFT JOIN run AS attempt ON attempt.id = " FIRST_ATTEMPT
        " WHERE own.scope = ? ORDER BY own.arrival",
        INT(scope));
    struct kg_ranked_runs runs = { 0 };

    while (kg_sql_next(&row)) {
        struct kg_ranked_run run = { .id = kg_sql_int(&row) };
        run.time = kg_sql_int(&row);
        run.arrival = kg_sql_int(&row);
        run.commit = kg_sql_text(&row, arena);
        run.base_commit = kg_sql_text(&row, arena);
        run.excluded = kg_sql_int(&row);
        run.time_given = kg_sql_int(&row);
        run.attempt.time = kg_sql_int(&row);
        run.attempt.run = kg_sql_int(&row);
        run.rank.time = kg_sql_int(&row);
        run.rank.run = kg_sql_int(&row);
        KG_PUSH(arena, &runs, run);
    }
    return runs;
}

void kg_store_set_rank(struct kg_store *store, int64_t run, struct kg_rank rank)
{
    KG_EXECUTE(store, "UPDATE run SET place_time = ?, place_run = ? WHERE id = ?", INT(rank.time),
               INT(rank.run), INT(run));
}

int64_t kg_store_take_outdated_scope(struct kg_store *store)
{
    int64_t scope = KG_SELECT_INT(store, "SELECT id FROM scope WHERE outdated", NO_VALUES);

    KG_EXECUTE(store, "UPDATE scope SET outdated = false WHERE id = ?", INT(scope));
    return scope;
}

bool kg_store_has_outdated_scopes(struct kg_store *store)
{
    return KG_SELECT_INT(store, "SELECT 1 FROM scope WHERE outdated", NO_VALUES);
}
