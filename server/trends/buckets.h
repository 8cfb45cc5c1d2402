/* One metric of a series by day, week or month, in UTC. */
#ifndef KG_TRENDS_BUCKETS_H
#define KG_TRENDS_BUCKETS_H

#include "server/store/trends/points.h"
#include "validators/base/statistics.h"

enum kg_period { KG_DAY, KG_WEEK, KG_MONTH };

struct kg_bucket {
    int64_t start; /* a week's is a Monday */
    size_t count;
    struct kg_spread spread;
};

struct kg_buckets {
    struct kg_bucket *items;
    size_t count, capacity;
};

/* Oldest first, leaving out those with no value. The span's limit counts buckets; its cursor
 * is that of points. */
struct kg_buckets kg_buckets_of_series(struct kg_store *store, int64_t series,
                                       enum kg_metric metric, enum kg_period period,
                                       const struct kg_span *span, struct kg_arena *arena);

#endif
