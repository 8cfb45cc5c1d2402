/* Changes to runs that have ended. Excluding equals deleting for everything that is derived, since
 * a deletion starts as an exclusion. Each function is one transaction, and a whole takes its parts
 * with it. */
#ifndef KG_HISTORY_CORRECTIONS_H
#define KG_HISTORY_CORRECTIONS_H

#include "server/store/state/queue.h"

void kg_history_exclude_run(struct kg_store *store, int64_t id, bool excluded);
/* If the run had not ended, *cancelled is its queue entry, with its status; else its spool is
 * NULL. */
void kg_history_delete_run(struct kg_store *store, int64_t id, struct kg_arena *arena,
                           struct kg_queued *cancelled);

/* Replays the scopes that a migration has left outdated. Without any, it writes nothing. */
enum kg_result kg_history_upgrade(struct kg_database *database, struct kg_error *err);

#endif
