/* Moves a scope's violations: open, fixed, reopened. */
#ifndef KG_STORE_HISTORY_LEDGER_H
#define KG_STORE_HISTORY_LEDGER_H

#include "server/store/db/store.h"

/* Brings the scope up to date after this run has been stored, excluded or included. The result is
 * as if the scope's runs that are not excluded had been the only ones to arrive, and violations
 * keep their ids. Call it inside a write transaction. */
void kg_ledger_update(struct kg_store *store, int64_t run);

#endif
