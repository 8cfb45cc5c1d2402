/* A run's comparison in time with its base branch. It is made once, when the run ends. */
#ifndef KG_STORE_TRENDS_TIMINGS_H
#define KG_STORE_TRENDS_TIMINGS_H

#include "server/store/db/store.h"
#include "validators/engine/model/timing.h"

/* Keeps how slow a `change.slower` finding is, which bounds a waiver of it. `least_seconds` is that
 * time less what noise could have added. */
void kg_store_put_slowdown(struct kg_store *store, int64_t run, const struct kg_finding *finding,
                           double seconds, double least_seconds);

/* Stores every series of a timing, which may be NULL, and gives the content's id; or 0. */
int64_t kg_store_put_timed_series(struct kg_store *store, const struct kg_timing *timing);

/* Every series of a run, or of all its parts, slowest first; only those of that verdict, unless it
 * is KG_VERDICTS. */
struct kg_timed_list kg_store_list_timed_series(struct kg_store *store, int64_t run,
                                                enum kg_verdict verdict, struct kg_arena *arena);

#endif
