/* Moves a scope's violations: open, fixed, reopened. Both run inside a write transaction. */
#ifndef KG_STORE_LEDGER_H
#define KG_STORE_LEDGER_H

#include "server/store/findings.h"

/* For a run that has just been stored. A late one moves nothing. */
void kg_ledger_advance(struct kg_store *store, int64_t scope, int64_t run,
                       const struct kg_stored_findings *findings);

/* Rebuilds the scope as if only its present, not excluded runs had ever arrived. Violations keep
 * their ids. */
void kg_ledger_replay(struct kg_store *store, int64_t scope);

#endif
