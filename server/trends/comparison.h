/* Compares a run's times with the history of its base branch. */
#ifndef KG_TRENDS_COMPARISON_H
#define KG_TRENDS_COMPARISON_H

#include "server/store/state/queue.h"
#include "validators/engine/model/report.h"

/* Sets report->timing and adds the findings of what is slower or missing, if the run has times.
 * Call it inside the run's transaction, before waivers are applied. */
void kg_trends_compare(struct kg_store *store, const struct kg_queued *request,
                       const struct kg_run *run, struct kg_report *report);

#endif
