/* What changes history. Each function is one transaction. */
#ifndef KG_STORE_HISTORY_HISTORY_H
#define KG_STORE_HISTORY_HISTORY_H

#include "server/store/state/queue.h"

/* Ends a run: finds its baseline, applies waivers, judges the gate, and stores its findings,
 * violations and measurements. The report's suite applies if the request gave none. A run that has
 * been cancelled is left alone. */
void kg_store_finish_run(struct kg_store *store, const struct kg_queued *queued,
                         struct kg_report *report);

/* For a run that has ended. A whole takes its parts with it, here and below. */
void kg_store_exclude_run(struct kg_store *store, int64_t id, bool excluded);

/* If the run had not ended, *cancelled is its queue entry, with its status; else its spool is
 * NULL. */
void kg_store_delete_run(struct kg_store *store, int64_t id, struct kg_arena *arena,
                         struct kg_queued *cancelled);

#endif
