/* Whether a commit's times are slower than the history of its base explains. docs/comparison.md
 * describes the method. */
#ifndef KG_ENGINE_COMPARE_TIME_JUDGE_H
#define KG_ENGINE_COMPARE_TIME_JUDGE_H

#include "validators/engine/model/timing.h"

/* How many of the base's values are looked at, and how few still show their scatter. */
enum { KG_JUDGED_HISTORY = 40, KG_FEWEST_FOR_SCATTER = 8 };

/* How many runs of one commit count together. */
enum { KG_MAX_REPEATS = 9 };

/* One time in the base's history. Floats halve the memory of a large suite, and are exact to a
 * millionth of the time. */
struct kg_past_value {
    float log_seconds;
    uint32_t base_run; /* counts the base's runs from the oldest; each night of a backfill is one */
};

/* All the times that one series is judged by. */
struct kg_series_times {
    struct kg_past_value *history; /* oldest first */
    size_t count;
    /* The commit's own times in seconds, newest first. There are timed.runs of them. */
    double repeats[KG_MAX_REPEATS];
    /* The standard errors of the base's latest time and of the commit's, as fractions; or 0. */
    double base_error, own_error;

    struct kg_timed_series timed; /* the judge fills in before, after and judgement */
    bool has_own_finding;         /* it is slower, and by more than a slower suite accounts for */
};

/* The series of one testbed. */
struct kg_testbed_times {
    struct kg_series_times *items;
    size_t count, capacity;
    const char *name;
    size_t base_runs;
    struct kg_texts missing; /* the names of what the base measured, and the commit did not */
};

struct kg_testbeds_times {
    struct kg_testbed_times *items; /* none is empty */
    size_t count, capacity;
};

/* The standard error of a mean time, as a fraction of it. It is 0 if the noise is NaN. */
double kg_time_judge_error(double noise_percent, int64_t samples);

/* Judges each series, and gives the judgement of them as a whole. Its factor is NaN if they are too
 * few for one. */
struct kg_timed_suite kg_time_judge(struct kg_testbed_times *testbed, struct kg_arena *scratch);

#endif
