/* Reading benchmark series, and the noise table through time. Texts belong to the arena. */
#ifndef KG_STORE_TRENDS_SERIES_H
#define KG_STORE_TRENDS_SERIES_H

#include "server/store/trends/points.h"

/* How many points stand for a series' present state. */
enum { KG_RECENT_POINTS = 20 };

/* NULL matches anything. */
struct kg_benchmark_filter {
    const char *project, *branch, *testbed, *benchmark;
    bool without_pull_requests;
};

/* Gives a testbed or benchmark that was typed in another letter case its stored spelling. */
void kg_store_respell_filter(struct kg_store *store, struct kg_benchmark_filter *filter,
                             struct kg_arena *arena);

struct kg_series {
    int64_t id;
    const char *project, *branch, *testbed, *benchmark, *variant, *specialization;
    int64_t points;
    double median_noise; /* of the recent points; or NaN */
    double time_change;  /* the latest time over the median of the other recent ones; or NaN */
    bool stale, counts_flops;
};

struct kg_series_list {
    struct kg_series *items;
    size_t count, capacity;
};

/* Among series that are equally noisy, or have no noise, the one that has slowed most is first. */
enum kg_series_order { KG_BY_NAME, KG_NOISIEST_FIRST, KG_SLOWED_MOST_FIRST };

struct kg_series_query {
    struct kg_benchmark_filter of;
    const char *text; /* a part of the name, or NULL */
    enum kg_series_order order;
    /* A series counts as excluded when all of its points are. */
    enum kg_which_points which;
    bool only_timed; /* those that count FLOPS, or have no noise */
};

/* With a project, another project's series is not found. */
bool kg_store_get_series(struct kg_store *store, int64_t id, const char *project,
                         struct kg_arena *arena, struct kg_series *series);

/* One more than the page's limit is given if there are more. The cursor is the number of series
 * before the page. */
struct kg_series_list kg_store_list_series(struct kg_store *store,
                                           const struct kg_series_query *query,
                                           const struct kg_page *page, struct kg_arena *arena);

enum kg_across { KG_ACROSS_TESTBEDS, KG_ACROSS_BRANCHES };

/* The series itself, and then those that differ from it only in that. Pull requests come last, and
 * otherwise those that were measured last come first. */
struct kg_series_list kg_store_list_peers(struct kg_store *store, int64_t series,
                                          enum kg_across across, struct kg_arena *arena);

/* What one run measured of one benchmark on one testbed at one time. */
struct kg_trend {
    int64_t id, run, time;
    const char *project, *branch, *testbed, *benchmark;
    const char *commit; /* or NULL */
    int64_t noisy, total;
    bool judged;              /* some noise was held to a threshold */
    double mean, median, max; /* of the noise; NaN if none was measured */
};

struct kg_trends {
    struct kg_trend *items;
    size_t count, capacity;
};

/* Oldest first. The cursor is a row's time and id. */
struct kg_trends kg_store_list_trends(struct kg_store *store,
                                      const struct kg_benchmark_filter *filter,
                                      const struct kg_span *span, struct kg_arena *arena);

#endif
