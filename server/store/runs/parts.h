/* Which history a run joins, and how the parts of a whole become runs with histories of their own.
 * These functions run inside a write transaction. */
#ifndef KG_STORE_RUNS_PARTS_H
#define KG_STORE_RUNS_PARTS_H

#include "server/store/runs/runs.h"

/* Adds the row of a run that has its whole's labels and has not ended. */
struct kg_run kg_store_add_part(struct kg_store *store, const struct kg_run *whole,
                                const struct kg_report *part);

/* The suite whose history this part continues. That is the request's suite for a lone target, and
 * SUITE/LOCATION for one of several, unless the other of the two already follows the same target.
 * So a history survives when a package gains or loses a neighbour. */
const char *kg_store_suite_of_part(struct kg_store *store, const struct kg_run *run,
                                   const struct kg_report *report, size_t index,
                                   struct kg_arena *arena);

/* The last whole of the same suite on the run's base, or else on its branch; or 0. */
int64_t kg_store_find_earlier_whole(struct kg_store *store, const struct kg_run *run);

/* For a sender that knows a folder's name but not its place in the checkout, as a browser does.
 * Among the checker's suites on the run's base, or else on its branch, this is the only one that
 * checked something of that name, or the only one of all. Otherwise it is the run's own. */
const char *kg_store_find_suite(struct kg_store *store, const struct kg_run *run,
                                const char *checker, struct kg_arena *arena);

#endif
