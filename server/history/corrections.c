#include "server/history/corrections.h"

#include "server/history/private.h"
#include "server/store/history/ledger.h"
#include "server/store/history/retention.h"
#include "server/store/history/sweep.h"
#include "server/store/runs/runs.h"
#include "server/store/runs/scopes.h"
#include "server/store/state/default_branch.h"
#include "server/store/state/state.h"
#include "server/store/trends/exclusions.h"

static void replay(struct kg_store *store, int64_t scope, int64_t changed_run)
{
    struct kg_arrivals affected = kg_order_update(store, scope, changed_run);

    kg_ledger_update(store, scope, affected.first, affected.last);
    kg_store_restore_runs(store, scope);
}

static void exclude(struct kg_store *store, const struct kg_run *run, bool excluded)
{
    if (!kg_store_set_excluded(store, run->id, excluded))
        return;
    if (run->scope)
        replay(store, run->scope, run->id);
    /* A run that could not check may have given its commit's later runs their rank. */
    for (int64_t scope = 0; run->status == KG_STATUS_ERROR &&
                            (scope = kg_store_next_scope_of_attempt(store, run->id, scope));)
        replay(store, scope, 0);
    kg_store_exclude_measurements(store, run->id);
}

/* The run's parts, and then the run; none if it is gone. */
static struct kg_runs with_parts(struct kg_store *store, int64_t id, struct kg_arena *arena)
{
    struct kg_runs runs = { 0 };
    struct kg_run run;

    if (kg_store_get_run(store, id, NULL, arena, &run)) {
        runs = kg_store_list_parts(store, id, arena);
        KG_PUSH(arena, &runs, run);
    }
    return runs;
}

void kg_history_exclude_run(struct kg_store *store, int64_t id, bool excluded)
{
    struct kg_arena arena = { 0 };

    kg_store_begin_write(store);
    struct kg_runs runs = with_parts(store, id, &arena);
    for (size_t i = 0; i < runs.count; i++)
        exclude(store, &runs.items[i], excluded);
    if (runs.count)
        kg_store_update_state(store, runs.items->project);
    kg_store_commit(store);
    kg_arena_free(&arena);
}

/* A run that --keep-days has removed has only its points left. */
static void exclude_runs(struct kg_store *store, const struct kg_run_ids *runs, bool excluded,
                         struct kg_arena *arena)
{
    struct kg_run run;

    for (size_t i = 0; i < runs->count; i++) {
        if (kg_store_get_run(store, runs->items[i], NULL, arena, &run))
            exclude(store, &run, excluded);
    }
}

static void exclude_night(struct kg_store *store, const struct kg_point_choice *night,
                          bool excluded)
{
    struct kg_arena arena = { 0 };

    if (excluded)
        kg_store_exclude_points(store, night, true);
    struct kg_run_ids runs = kg_store_list_runs_of_night(store, night, &arena);
    if (!excluded)
        kg_store_exclude_points(store, night, false);
    exclude_runs(store, &runs, excluded, &arena);
    kg_arena_free(&arena);
}

int64_t kg_history_exclude_points(struct kg_store *store, const struct kg_point_choice *choice,
                                  bool excluded)
{
    kg_store_begin_write(store);
    int64_t before = kg_store_count_points(store, choice);
    if (choice->series) {
        kg_store_exclude_points(store, choice, excluded);
    } else {
        exclude_night(store, choice, excluded);
        kg_store_update_state(store, choice->of.project);
    }
    int64_t after = kg_store_count_points(store, choice);
    kg_store_commit(store);
    return excluded ? before - after : after - before;
}

void kg_corrections_exclude_late_shard(struct kg_store *store, const struct kg_run *run)
{
    if (kg_store_is_late_shard(store, run->id))
        exclude_night(
            store,
            &(struct kg_point_choice){
                .of.project = run->project, .run = run->id, .from = INT64_MIN, .to = INT64_MAX },
            true);
}

void kg_history_delete_run(struct kg_store *store, int64_t id, struct kg_arena *arena,
                           struct kg_queued *cancelled)
{
    *cancelled = (struct kg_queued){ 0 };
    kg_store_begin_write(store);
    struct kg_runs runs = with_parts(store, id, arena);
    kg_store_get_queued(store, id, arena, cancelled);
    for (const struct kg_run *run = runs.items; run < runs.items + runs.count; run++) {
        exclude(store, run, true);
        kg_store_delete_measurements(store, run->id);
        kg_store_drop_report(store, run->project, run->id);
        kg_store_delete_run(store, run);
    }
    if (runs.count) {
        cancelled->run = runs.items[runs.count - 1];
        kg_store_forget_branches_if_empty(store, cancelled->run.project);
        kg_store_update_state(store, cancelled->run.project);
    }
    if (!kg_store_commit(store))
        cancelled->spool = NULL;
}

enum kg_result kg_history_upgrade(struct kg_database *database, struct kg_error *err)
{
    struct kg_store *store = kg_store_acquire(database);

    if (kg_store_has_outdated_scopes(store)) {
        kg_store_begin_write(store);
        for (int64_t scope; (scope = kg_store_take_outdated_scope(store));)
            replay(store, scope, 0);
        kg_store_commit(store);
    }
    return kg_store_release(store, err) == KG_OK
               ? KG_OK
               : kg_error_set(err, "bringing history up to date: %s", err->message);
}
