/* What happens to a report between its check and its verdict. */
#ifndef KG_STORE_HISTORY_COMPARISON_H
#define KG_STORE_HISTORY_COMPARISON_H

#include "server/store/state/queue.h"

/* Gives the run its scope and its place there, compares the report with its baseline, applies the
 * waivers, and stores it. Call it inside a write transaction, for a report that has a verdict.
 * `whole` is given for the one part that is to tell of its whole's lost parts, and else NULL. */
void kg_store_compare_and_keep(struct kg_store *store, const struct kg_queued *request,
                               struct kg_run *run, struct kg_report *report,
                               const struct kg_report *whole, struct kg_arena *arena);

#endif
