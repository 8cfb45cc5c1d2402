/* A branch's open errors, by scope and by the run that shows them. The default branch's sums are
 * kept, so that no reader counts thousands. */
#ifndef KG_STORE_STATE_OPEN_ERRORS_H
#define KG_STORE_STATE_OPEN_ERRORS_H

#include "server/branch_state.h"
#include "server/store/db/store.h"

/* Adds a cause for each scope's newest run, and one for each earlier run with an open error that no
 * later run could see. */
void kg_store_list_open_errors(struct kg_store *store, const char *project, const char *branch,
                               struct kg_causes *causes, struct kg_arena *arena);

/* These run inside a write transaction. Forget the sums when a scope's runs or a project's waivers
 * change, and renew them before it ends. */
void kg_store_forget_sums(struct kg_store *store, int64_t scope);
void kg_store_forget_project_sums(struct kg_store *store, const char *project);
void kg_store_renew_sums(struct kg_store *store, const char *project, const char *branch);

#endif
