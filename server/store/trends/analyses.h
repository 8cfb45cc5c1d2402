/* Which series await an analysis, and keeping the alerts that one finds. */
#ifndef KG_STORE_TRENDS_ANALYSES_H
#define KG_STORE_TRENDS_ANALYSES_H

#include "server/store/trends/alerts.h"

struct kg_raised_changes {
    struct kg_raised_change *items;
    size_t count, capacity;
};

struct kg_analysis {
    int64_t series, revision, points;
    struct kg_raised_changes updates; /* the alerts thread fills these in */
};

struct kg_analyses {
    struct kg_analysis *items;
    size_t count, capacity;
};

/* How many series have changed since they were analysed. */
int64_t kg_store_count_unanalysed(struct kg_store *store, const struct kg_benchmark_filter *filter);
/* The first of them after that id. */
struct kg_analyses kg_store_list_unanalysed(struct kg_store *store, int64_t after, size_t limit,
                                            struct kg_arena *arena);

/* Vanished ones included. */
struct kg_raised_changes kg_store_list_raised(struct kg_store *store, int64_t series,
                                              struct kg_arena *arena);

/* Whether an alert has changed and has not been opened or resolved accordingly. */
bool kg_store_has_unsettled_alerts(struct kg_store *store);

/* One transaction, which also settles alerts. A series that has changed again meanwhile is left for
 * the next analysis. An empty list ends a pass over the series. */
void kg_store_keep_analyses(struct kg_store *store, const struct kg_analyses *analyses);

#endif
