/* The one function that ends a run. */
#ifndef KG_HISTORY_END_RUN_H
#define KG_HISTORY_END_RUN_H

#include "server/store/state/queue.h"
#include "validators/engine/model/report.h"

/* In one transaction: files the run, gathers its baselines, judges it, and stores it. A run that
 * has been cancelled is left alone. After a failure of the store it can be called again. */
void kg_history_end_run(struct kg_store *store, const struct kg_queued *request,
                        struct kg_report *report);

#endif
