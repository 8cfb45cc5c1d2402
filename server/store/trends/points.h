/* Reading one series' measurements, oldest first. */
#ifndef KG_STORE_TRENDS_POINTS_H
#define KG_STORE_TRENDS_POINTS_H

#include "server/store/db/store.h"
#include "validators/engine/model/measurement.h"

enum kg_which_points { KG_INCLUDED_POINTS, KG_EXCLUDED_POINTS, KG_ALL_POINTS };

/* The flags in measurement.excluded. */
enum kg_exclusion { KG_EXCLUDED_WITH_RUN = 1, KG_EXCLUDED_ALONE = 2, KG_EXCLUDED_WITH_NIGHT = 4 };

/* Measurements that are less than this many seconds apart belong to one night. */
enum { KG_NIGHT = 12 * 3600 };

/* A stretch of time, and how much of it to give. */
struct kg_span {
    int64_t from, to;    /* inclusive; or KG_NO_TIME */
    struct kg_page page; /* one more than its limit is given if there are more */
    bool last;           /* the newest page.limit instead, and none more */
    enum kg_which_points which;
};

static inline struct kg_span kg_span_last(size_t count)
{
    return (struct kg_span){ KG_NO_TIME, KG_NO_TIME, { .limit = count }, true, KG_INCLUDED_POINTS };
}

/* What the result file of a measurement said. The texts may be NULL. */
struct kg_result_facts {
    const char *commit, *format;
    double threshold; /* or NaN */
    const char *attributes[KG_ATTRIBUTES];
};

/* The figures of a measurement: all that an analysis needs. */
struct kg_sample {
    int64_t time, run, result;
    double values[KG_METRICS]; /* NaN for none */
};

struct kg_samples {
    struct kg_sample *items;
    size_t count, capacity;
};

struct kg_point {
    struct kg_sample sample;
    int64_t samples; /* how many timings it is of; or 0 */
    bool noisy, timed_out;
    unsigned excluded;                 /* kg_exclusion flags */
    double start_celsius, end_celsius; /* or NaN */
    struct kg_result_facts facts;
};

struct kg_points {
    struct kg_point *items;
    size_t count, capacity;
};

/* For both, the cursor is a time and a run. */
struct kg_samples kg_store_list_samples(struct kg_store *store, int64_t series,
                                        const struct kg_span *span, struct kg_arena *arena);
struct kg_points kg_store_list_points(struct kg_store *store, int64_t series,
                                      const struct kg_span *span, struct kg_arena *arena);

/* How many values of the metric come before that sample. */
size_t kg_store_count_values_before(struct kg_store *store, int64_t series, enum kg_metric metric,
                                    const struct kg_sample *sample);

/* Gives those of a series' point in that result. They are empty if its run has been deleted. */
struct kg_result_facts kg_store_get_result_facts(struct kg_store *store, int64_t series,
                                                 int64_t result, struct kg_arena *arena);

/* When a result was measured, and in which run. */
struct kg_moment {
    int64_t run, time;  /* the run is 0 for no result, or a deleted one */
    const char *commit; /* or NULL */
};

struct kg_moment kg_store_get_moment(struct kg_store *store, int64_t result,
                                     struct kg_arena *arena);

#endif
