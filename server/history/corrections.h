/* Changes to runs that have ended. Excluding equals deleting for everything that is derived, since
 * a deletion starts as an exclusion. Each function is one transaction, and a whole takes its parts
 * with it. */
#ifndef KG_HISTORY_CORRECTIONS_H
#define KG_HISTORY_CORRECTIONS_H

#include "server/store/state/queue.h"
#include "server/store/trends/exclusions.h"

void kg_history_exclude_run(struct kg_store *store, int64_t id, bool excluded);

/* Excludes points of a series or takes them back. With no series it is a night of one project,
 * which takes along the runs that measured nothing else. Gives how many points have left or
 * returned. */
int64_t kg_history_exclude_points(struct kg_store *store, const struct kg_point_choice *choice,
                                  bool excluded);
/* If the run had not ended, *cancelled is its queue entry, with its status; else its spool is
 * NULL. */
void kg_history_delete_run(struct kg_store *store, int64_t id, struct kg_arena *arena,
                           struct kg_queued *cancelled);

/* Replays the scopes that a migration has left outdated. Without any, it writes nothing. */
enum kg_result kg_history_upgrade(struct kg_database *database, struct kg_error *err);

#endif
