#ifndef KG_STORE_HISTORY_RETENTION_H
#define KG_STORE_HISTORY_RETENTION_H

#include "server/store/db/store.h"

/* Each of these two is one short transaction, and gives how many it removed: call it until that is
 * none, and then kg_store_sweep. */

/* Retires runs whose time is before `before`. It spares the runs that a state rests on, each
 * scope's next baseline, and the baseline of any run that is not old. Measurements and violation
 * history stay. */
size_t kg_store_retire_runs(struct kg_store *store, int64_t before);

/* Removes the violations, reports and measurements of pull requests that have had no run since
 * `before`, and are no later run's baseline. */
size_t kg_store_retire_pull_requests(struct kg_store *store, int64_t before);

/* After a correction, the scope's state may rest on runs that were retired. This brings them back,
 * inside that transaction. */
void kg_store_restore_runs(struct kg_store *store, int64_t scope);

/* Cuts some unused pages off the database's end, in one transaction. False if there were none. */
bool kg_store_shrink(struct kg_store *store);

#endif
