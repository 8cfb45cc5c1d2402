/* The threads that take runs from the queue, one worker process each. */
#ifndef KG_JOBS_DISPATCHER_H
#define KG_JOBS_DISPATCHER_H

#include "server/daemon.h"
#include "server/store/state/queue.h"

/* Recovers the queue and the spool first. NULL on failure. */
struct kg_dispatcher *kg_dispatcher_start(struct kg_daemon *daemon, struct kg_error *err);
/* Lets the running runs end, starts no other, and then releases all who wait. Both take NULL. */
void kg_dispatcher_drain(struct kg_dispatcher *dispatcher);
void kg_dispatcher_free(struct kg_dispatcher *dispatcher);

bool kg_dispatcher_is_draining(struct kg_dispatcher *dispatcher);
/* Whether runs are waiting for room in the database. */
bool kg_dispatcher_is_stalled(const struct kg_dispatcher *dispatcher);

/* After a run has been queued. */
void kg_dispatcher_wake(struct kg_dispatcher *dispatcher);
/* After a run that had not ended has been deleted: stops its worker and removes its files. */
void kg_dispatcher_cancel(struct kg_dispatcher *dispatcher, const struct kg_queued *cancelled);

/* Returns when the run is gone, or has ended and is logged, counted and out of the spool; after
 * `seconds`; when the daemon has drained or is stalled; or at once if too many are waiting. Hold no
 * connection to the store meanwhile. */
void kg_dispatcher_wait(struct kg_dispatcher *dispatcher, int64_t run, int64_t seconds);

#endif
