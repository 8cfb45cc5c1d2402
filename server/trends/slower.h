/* Compares a run's times with the history of its base branch, and reports what is slower. */
#ifndef KG_TRENDS_SLOWER_H
#define KG_TRENDS_SLOWER_H

#include "server/store/state/queue.h"
#include "validators/engine/model/report.h"

/* Sets report->timing and adds the `change.slower` findings, if the run has times. It belongs
 * inside the run's transaction, before waivers are applied. */
void kg_slower_compare(struct kg_store *store, const struct kg_queued *request,
                       const struct kg_run *run, struct kg_report *report);

#endif
