/* Moves a scope's violations: open, fixed, reopened. */
#ifndef KG_STORE_HISTORY_LEDGER_H
#define KG_STORE_HISTORY_LEDGER_H

#include "server/store/db/store.h"

/* Brings the scope up to date, where the runs that arrived from `first` through `last` may have
 * changed. The result is as if the runs that are not excluded had been the only ones to arrive, and
 * violations keep their ids. Call it inside a write transaction. */
void kg_ledger_update(struct kg_store *store, int64_t scope, int64_t first, int64_t last);

#endif
