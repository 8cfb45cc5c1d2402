/* Compares a report's times with those of its base, and reports what is slower. */
#ifndef KG_ENGINE_COMPARE_TIMES_H
#define KG_ENGINE_COMPARE_TIMES_H

#include "validators/engine/compare/change.h"
#include "validators/engine/compare/time_judge.h"
#include "validators/engine/model/measurement.h"

/* How slow a `change.slower` finding is. A waiver of it covers no more than that. */
struct kg_slowdown {
    double seconds, limit;
};

/* Adds a time of the commit, as its newest. */
void kg_series_times_add(struct kg_series_times *series, const struct kg_measurement *measurement);

/* Sets the report's `timing` if there is any series, and notes what is slower or missing. `base`
 * names the base in messages. Returns a kg_slowdown for the subject of each `change.slower`, in the
 * arena. */
struct kg_map kg_times_compare(struct kg_changes *changes, const char *base,
                               const struct kg_testbeds_times *testbeds, struct kg_arena *arena);

#endif
