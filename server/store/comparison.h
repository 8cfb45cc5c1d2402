/* What happens to a report between its check and its verdict. */
#ifndef KG_STORE_COMPARISON_H
#define KG_STORE_COMPARISON_H

#include "server/store/queue.h"

/* Gives the run its scope and its place there, compares the report with its baseline, applies the
 * waivers, and stores it. Call it inside a write transaction, for a report that has a verdict. */
void kg_store_compare_and_keep(struct kg_store *store, const struct kg_queued *request,
                               struct kg_run *run, struct kg_report *report,
                               struct kg_arena *arena);

#endif
