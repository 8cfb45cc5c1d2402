/* Gathers the times that a run is judged by: its own, those of earlier runs of its commit, and the
 * history of its base branch. */
#ifndef KG_STORE_TRENDS_BASE_HISTORY_H
#define KG_STORE_TRENDS_BASE_HISTORY_H

#include "server/store/state/queue.h"
#include "validators/engine/compare/time_judge.h"

/* Call it before the run's own measurements are stored. The names are borrowed from the files. */
struct kg_testbeds_times kg_store_gather_times(struct kg_store *store,
                                               const struct kg_queued *request,
                                               const struct kg_run *run,
                                               const struct kg_result_files *files,
                                               struct kg_arena *arena);

#endif
