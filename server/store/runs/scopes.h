/* Scopes, and the order of their runs. server/history/order.c has the rule for that order. These
 * functions run inside a write transaction. */
#ifndef KG_STORE_RUNS_SCOPES_H
#define KG_STORE_RUNS_SCOPES_H

#include "server/store/db/store.h"
#include "validators/engine/model/run.h"

#define KG_RANK(run) "(" run ".place_time, " run ".place_run, " run ".time, " run ".id)"
#define KG_NEWEST_FIRST " ORDER BY place_time DESC, place_run DESC, time DESC, id DESC"

/* Runs are in the order of their ranks, and within one of their own time and id. */
struct kg_rank {
    int64_t time, run;
};

struct kg_ranked_run {
    int64_t id, time;
    int64_t arrival; /* counts the scope's runs as they ended, from 1 */
    const char *commit, *base_commit;
    bool excluded, time_given;
    struct kg_rank attempt; /* of its first attempt that could not check; else zero */
    struct kg_rank rank;
};

struct kg_ranked_runs {
    struct kg_ranked_run *items;
    size_t count, capacity;
};

/* Sets run->scope, and ranks the run by its own time. Gives its arrival. */
int64_t kg_store_enter_scope(struct kg_store *store, struct kg_run *run, const char *narrowing);
/* False if nothing on its branch has named its commit before. */
bool kg_store_may_know_commit(struct kg_store *store, const struct kg_run *run);

/* In the order of their arrival. */
struct kg_ranked_runs kg_store_list_ranks(struct kg_store *store, int64_t scope,
                                          struct kg_arena *arena);
void kg_store_set_rank(struct kg_store *store, int64_t run, struct kg_rank rank);

/* The next scope after `after` with a run of the same job and commit, or 0. */
int64_t kg_store_next_scope_of_attempt(struct kg_store *store, int64_t attempt, int64_t after);

/* Gives a scope that a migration has left to be replayed, and unmarks it; or 0. */
int64_t kg_store_take_outdated_scope(struct kg_store *store);
/* It only reads, and needs no transaction. */
bool kg_store_has_outdated_scopes(struct kg_store *store);

#endif
