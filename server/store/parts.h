/* How the parts of a whole become runs with histories of their own. Both functions run inside a
 * write transaction. */
#ifndef KG_STORE_PARTS_H
#define KG_STORE_PARTS_H

#include "server/store/runs.h"

/* Adds the row of a run that has its whole's labels and has not ended. */
struct kg_run kg_store_add_part(struct kg_store *store, const struct kg_run *whole,
                                const struct kg_report *part);

/* The suite whose history this part continues. That is the request's suite for a lone target, and
 * SUITE/PLACE for one of several, unless the other of the two already follows the same target. So
 * a history survives when a package gains or loses a neighbour. */
const char *kg_store_suite_of_part(struct kg_store *store, const struct kg_run *run,
                                   const struct kg_report *report, size_t index,
                                   struct kg_arena *arena);

#endif
