/* Which runs a run is compared with. */
#ifndef KG_STORE_RUNS_BASELINES_H
#define KG_STORE_RUNS_BASELINES_H

#include "server/store/db/store.h"
#include "server/store/runs/runs.h"

/* One run; or several, where testbeds or shards were measured apart. The first counts most. */
struct kg_baseline_runs {
    int64_t *items;
    size_t count, capacity;
    bool is_of_other_check; /* they are of the unnarrowed scope, or of another testbed */
};

/* For a run that has entered its scope, inside a write transaction. Sets the run's baseline,
 * baseline_exact and baseline_note. */
struct kg_baseline_runs kg_store_choose_baseline(struct kg_store *store, struct kg_run *run,
                                                 const struct kg_report *report,
                                                 struct kg_arena *arena);
/* The runs that were chosen for a stored run. */
struct kg_baseline_runs kg_store_get_baseline(struct kg_store *store, const struct kg_run *run,
                                              struct kg_arena *arena);

/* The run just before it in its scope that is not excluded, or 0. */
int64_t kg_store_find_previous_run(struct kg_store *store, const struct kg_run *run);
/* The last of the same checker and suite on any branch, or 0. */
int64_t kg_store_find_similar_run(struct kg_store *store, const struct kg_run *run);
/* The whole that a run is a part of, or else the run. */
int64_t kg_store_find_whole(struct kg_store *store, int64_t run);

#endif
