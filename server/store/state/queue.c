#include "server/store/state/queue.h"

#include "server/store/db/sql.h"
#include "server/store/state/state.h"

int64_t kg_store_queue_length(struct kg_store *store)
{
    return KG_SELECT_INT(store, "SELECT count(*) FROM queue", NO_VALUES);
}

int64_t kg_store_count_running(struct kg_store *store)
{
    return KG_SELECT_INT(
        store,
        "SELECT count(*) FROM queue CROSS JOIN run ON id = queue.run WHERE status = 'running'",
        NO_VALUES);
}

static int64_t run_with_key(struct kg_store *store, const char *project, const char *key)
{
    return KG_SELECT_INT(store, "SELECT id FROM run WHERE project = ? AND idempotency_key = ?",
                         TEXT(project), TEXT(key));
}

bool kg_store_knows_key(struct kg_store *store, const char *project, const char *key)
{
    return run_with_key(store, project, key) != 0;
}

/* Each project has one run in a turn, and a newcomer joins the turn that is being served. */
static int64_t next_turn(struct kg_store *store, const char *project)
{
    return KG_SELECT_INT(store,
                         "SELECT coalesce(max(turn) FILTER (WHERE project = ?) + 1, min(turn))"
                         " FROM queue CROSS JOIN run ON id = queue.run",
                         TEXT(project));
}

static void insert(struct kg_store *store, struct kg_queued *queued,
                   struct kg_idempotency idempotency)
{
    struct kg_run *run = &queued->run;

    /* The clock is read under the lock, so that a later id never gets an earlier default time. */
    run->created = kg_clock_now();
    if (!queued->time_given)
        run->time = run->created;
    run->id =
        KG_INSERT(store,
                  "INSERT INTO run (project, branch, commit_id, suite, testbed, build_url,"
                  " base, base_commit, gate_on, checker, target, time, created, status,"
                  " idempotency_key, request_digest, job, narrowing, time_given, checker_named)"
                  " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 'queued', ?, ?, ?, ?, ?, ?)",
                  TEXT(run->project), TEXT(run->branch), TEXT(run->commit), TEXT(run->suite),
                  TEXT(run->testbed), TEXT(run->build_url), TEXT(run->base), TEXT(run->base_commit),
                  TEXT(kg_gate_name(run->gate_on)), TEXT(run->checker), TEXT(run->target),
                  INT(run->time), INT(run->created), TEXT(idempotency.key),
                  TEXT(idempotency.request), INT(queued->job), TEXT(queued->narrowing),
                  INT(queued->time_given), INT(!kg_text_equal(run->checker, "auto")));
    KG_EXECUTE(store,
               "INSERT INTO queue (run, spool, spool_bytes, branch_given, suite_given, time_given,"
               " finds_suite, default_branch, turn) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
               INT(run->id), TEXT(queued->spool), INT(queued->spool_bytes),
               INT(queued->branch_given), INT(queued->suite_given), INT(queued->time_given),
               INT(queued->finds_suite), TEXT(queued->default_branch),
               INT(next_turn(store, run->project)));
}

enum kg_admission kg_store_enqueue(struct kg_store *store, struct kg_queued *queued,
                                   struct kg_idempotency idempotency, int64_t max_queue)
{
    enum kg_admission admission = KG_ADMITTED;

    kg_store_begin_write(store);
    queued->run.id = run_with_key(store, queued->run.project, idempotency.key);
    if (kg_store_is_being_removed(store, queued->run.project))
        admission = KG_PROJECT_CLOSED;
    else if (queued->run.id)
        admission = KG_SELECT_INT(store, "SELECT request_digest = ? FROM run WHERE id = ?",
                                  TEXT(idempotency.request), INT(queued->run.id))
                        ? KG_REPEATED
                        : KG_KEY_CONFLICT;
    else if (kg_store_queue_length(store) >= max_queue)
        admission = KG_QUEUE_FULL;
    else
        insert(store, queued, idempotency);
    kg_store_commit(store);
    return admission;
}

bool kg_store_get_queued(struct kg_store *store, int64_t run, struct kg_arena *arena,
                         struct kg_queued *queued)
{
    struct kg_query row =
        KG_QUERY(store,
                 "SELECT spool, spool_bytes, attempts, branch_given, suite_given,"
                 " time_given, finds_suite, default_branch FROM queue WHERE run = ?",
                 INT(run));

    if (!kg_sql_next(&row))
        return false;
    queued->spool = kg_sql_text(&row, arena);
    queued->spool_bytes = kg_sql_int(&row);
    queued->attempts = kg_sql_int(&row);
    queued->branch_given = kg_sql_int(&row);
    queued->suite_given = kg_sql_int(&row);
    queued->time_given = kg_sql_int(&row);
    queued->finds_suite = kg_sql_int(&row);
    queued->default_branch = kg_sql_text(&row, arena);
    kg_sql_close(&row);
    return true;
}

bool kg_store_claim(struct kg_store *store, struct kg_arena *arena, struct kg_queued *queued)
{
    kg_store_begin_write(store);
    int64_t id = KG_SELECT_INT(store,
                               "SELECT queue.run FROM queue CROSS JOIN run ON id = queue.run"
                               " WHERE status = 'queued' ORDER BY turn, queue.run",
                               NO_VALUES);
    KG_EXECUTE(store, "UPDATE run SET status = 'running' WHERE id = ?", INT(id));
    KG_EXECUTE(store, "UPDATE queue SET attempts = attempts + 1 WHERE run = ?", INT(id));
    bool found = kg_store_get_run(store, id, NULL, arena, &queued->run) &&
                 kg_store_get_queued(store, id, arena, queued);
    return kg_store_commit(store) && found;
}

bool kg_store_dequeue(struct kg_store *store, int64_t run)
{
    return KG_EXECUTE(store, "DELETE FROM queue WHERE run = ?", INT(run));
}

bool kg_store_requeue(struct kg_store *store)
{
    kg_store_begin_write(store);
    KG_EXECUTE(store,
               "UPDATE run SET status = 'queued'"
               " WHERE id IN (SELECT run FROM queue) AND status = 'running'",
               NO_VALUES);
    return kg_store_commit(store);
}

struct kg_queued_runs kg_store_list_queue(struct kg_store *store, struct kg_arena *arena)
{
    struct kg_queued_runs all = { 0 };

    for (struct kg_query row = KG_QUERY(store, "SELECT run FROM queue", NO_VALUES);
         kg_sql_next(&row);) {
        struct kg_queued queued = { .run.id = kg_sql_int(&row) };
        if (kg_store_get_queued(store, queued.run.id, arena, &queued))
            KG_PUSH(arena, &all, queued);
    }
    return all;
}
