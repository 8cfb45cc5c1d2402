/* Whether a commit's times are slower than the history of its base explains. docs/comparison.md
 * describes the method. */
#ifndef KG_TRENDS_JUDGE_H
#define KG_TRENDS_JUDGE_H

#include "validators/engine/model/timing.h"

/* How many of the base's values are looked at, and how few still show their scatter. */
enum { KG_JUDGED_HISTORY = 40, KG_FEWEST_FOR_SCATTER = 8 };

/* How many runs of one commit count together. */
enum { KG_MAX_TRIES = 9 };

/* Floats halve the memory of a large suite, and are exact to a millionth of the time. */
struct kg_past_value {
    float log_seconds;
    uint32_t occasion; /* which run of the base, or night of a backfill; a later one is higher */
};

/* One series. */
struct kg_track {
    struct kg_past_value *history; /* in order of occasion */
    size_t count;
    double
        tries[KG_MAX_TRIES]; /* the commit's times in seconds, newest first; timed.runs of them */
    /* The standard errors of the base's latest time and of the commit's, as fractions; or 0. */
    double base_error, own_error;

    struct kg_timed_series timed; /* the judge fills in before, after and ruling */
    bool stands_out;              /* it is slower, and by more than a slower suite accounts for */
};

struct kg_tracks {
    struct kg_track *items;
    size_t count, capacity;
    size_t occasions;
};

/* Judges the series of one testbed, and gives the ruling on them as a whole. Its factor is NaN if
 * they are too few for one. */
struct kg_timed_suite kg_judge(struct kg_tracks *tracks, struct kg_arena *scratch);

#endif
