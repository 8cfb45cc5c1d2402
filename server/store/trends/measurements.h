/* Keeping benchmark measurements. It runs inside the transaction that ends the run. */
#ifndef KG_STORE_TRENDS_MEASUREMENTS_H
#define KG_STORE_TRENDS_MEASUREMENTS_H

#include "server/store/state/queue.h"

/* `request` says which labels the request gave; `run` has them as they were settled. */
void kg_store_add_measurements(struct kg_store *store, const struct kg_queued *request,
                               const struct kg_run *run, const struct kg_result_files *files);

#endif
