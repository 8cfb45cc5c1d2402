/* How noisy benchmarks are now. Texts belong to the arena. */
#ifndef KG_STORE_TRENDS_NOISE_H
#define KG_STORE_TRENDS_NOISE_H

#include "server/store/trends/series.h"
#include "validators/base/statistics.h"

/* One benchmark on one testbed, by the latest point of each of its series, whichever run gave it.
 * Stale series count only when it has no others. */
struct kg_noise {
    struct kg_benchmark_filter of;
    bool stale;
    int64_t total, noisy;
    int64_t judged;          /* those that had a noise figure and a threshold */
    struct kg_spread spread; /* NaN if no noise was measured */
    int64_t time, run;       /* of the latest of those points */
};

struct kg_noises {
    struct kg_noise *items;
    size_t count, capacity;
};

/* By their noisiest series, with the stale ones last. */
struct kg_noises kg_store_rank_noise(struct kg_store *store,
                                     const struct kg_benchmark_filter *filter,
                                     struct kg_arena *arena);

#endif
