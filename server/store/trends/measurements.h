/* Keeping benchmark measurements. Each runs inside the transaction that changes the run. */
#ifndef KG_STORE_TRENDS_MEASUREMENTS_H
#define KG_STORE_TRENDS_MEASUREMENTS_H

#include "server/store/state/queue.h"

/* `request` says which labels the request gave; `run` has them as they were settled. */
void kg_store_add_measurements(struct kg_store *store, const struct kg_queued *request,
                               const struct kg_run *run, const struct kg_result_files *files);

/* Each brings what is kept beside the measurements up to date. `added` may be negative. */
void kg_store_refresh_series(struct kg_store *store, int64_t series, int64_t added);
void kg_store_refresh_benchmark(struct kg_store *store, int64_t benchmark);

#endif
