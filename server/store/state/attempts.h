/* Runs that could not check, and whether a later attempt at the same job has replaced them. */
#ifndef KG_STORE_STATE_ATTEMPTS_H
#define KG_STORE_STATE_ATTEMPTS_H

#include "server/branch_state.h"
#include "server/store/db/store.h"

/* Adds a cause for each job of the branch whose newest attempt could not check. */
void kg_store_list_unchecked(struct kg_store *store, const char *project, const char *branch,
                             struct kg_causes *causes, struct kg_arena *arena);
/* The runs of all those causes on branches that are no pull requests, as a JSON array. */
const char *kg_store_list_unchecked_runs(struct kg_store *store, struct kg_arena *arena);

#endif
