/* Which runs a run is compared with. */
#ifndef KG_STORE_RUNS_BASELINES_H
#define KG_STORE_RUNS_BASELINES_H

#include "server/store/runs/findings.h"
#include "server/store/runs/runs.h"

/* One run; or several, where testbeds or shards were measured apart. The first counts most. */
struct kg_baseline_runs {
    int64_t *items;
    size_t count, capacity;
};

/* For a run that has its scope and place, inside a write transaction. Sets the run's baseline,
 * baseline_exact and baseline_note, and the report's sees_less. */
struct kg_baseline_runs kg_store_choose_baseline(struct kg_store *store, struct kg_run *run,
                                                 struct kg_report *report, struct kg_arena *arena);
/* The runs that were chosen for a stored run. */
struct kg_baseline_runs kg_store_get_baseline(struct kg_store *store, const struct kg_run *run,
                                              struct kg_arena *arena);

/* Their findings in report order, each from the first run that could have seen it. */
struct kg_stored_findings kg_store_get_baseline_findings(struct kg_store *store,
                                                         const struct kg_baseline_runs *runs,
                                                         struct kg_arena *arena);

#endif
