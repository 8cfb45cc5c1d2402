/* The sums of each scope's open violations, which are kept so that no reader counts thousands. */
#ifndef KG_STORE_STATE_OPEN_ERRORS_H
#define KG_STORE_STATE_OPEN_ERRORS_H

#include "server/standing.h"
#include "server/store/db/store.h"

enum kg_tallying { KG_ONLY_READ, KG_KEEP_TALLIES /* inside a write transaction */ };

/* Adds a cause for each scope of the branch. */
void kg_store_list_tallies(struct kg_store *store, const char *project, const char *branch,
                           enum kg_tallying tallying, struct kg_causes *causes,
                           struct kg_arena *arena);

/* Call these in the transaction that changes a scope's violations, or a project's waivers. */
void kg_store_forget_tally(struct kg_store *store, int64_t scope);
void kg_store_forget_tallies(struct kg_store *store, const char *project);

#endif
