/* A branch's state, and the webhook event when a project's changes. */
#ifndef KG_STORE_STATE_STATE_H
#define KG_STORE_STATE_STATE_H

#include "server/branch_state.h"
#include "server/store/db/store.h"

/* A NULL branch stands for the default one. */
struct kg_branch_state kg_store_get_state(struct kg_store *store, const char *project,
                                          const char *branch, struct kg_arena *arena);

/* Such a project takes no runs, and causes no event. */
bool kg_store_is_being_removed(struct kg_store *store, const char *project);

/* Every transaction that may change a project's state ends with this. It renews the sums of the
 * default branch, and adds an event if the state has changed. */
void kg_store_update_state(struct kg_store *store, const char *project);
/* The same, for one that has changed the project's waivers. */
void kg_store_update_state_and_waivers(struct kg_store *store, const char *project);

/* Updates the state of one project whose waiver has expired, in a transaction of its own. Gives
 * the time at which the next one is due, or KG_NO_TIME. */
int64_t kg_store_update_expired_waivers(struct kg_store *store);

#endif
