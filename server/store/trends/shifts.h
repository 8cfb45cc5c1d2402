/* How far the series of a stored run lie from their earlier runs on the same branch. A shift is the
 * logarithm of that ratio. */
#ifndef KG_STORE_TRENDS_SHIFTS_H
#define KG_STORE_TRENDS_SHIFTS_H

#include "server/store/trends/alerts.h"

/* The finite shifts in one metric on one testbed. */
struct kg_shifts {
    const char *testbed;
    enum kg_metric metric;
    double *items;
    size_t count, capacity;
};

struct kg_shifts_list {
    struct kg_shifts *items;
    size_t count, capacity;
};

struct kg_shifts_query {
    int64_t run;         /* its parts count too */
    int64_t time;        /* which night of a backfill; KG_NO_TIME for the last */
    const char *testbed; /* or NULL for each */
    enum kg_metric metric;
    size_t values; /* how many, from the run's on, make the new level */
};

/* A large suite is sampled, so that this stays cheap. */
struct kg_shifts_list kg_store_list_shifts(struct kg_store *store,
                                           const struct kg_shifts_query *query,
                                           struct kg_arena *arena);

/* Gives an alert's changes on the testbed, and in the metric, that has most of them. With a
 * testbed, its other changes are left out. */
struct kg_shifts kg_store_get_alert_shifts(struct kg_store *store, int64_t alert,
                                           const char *testbed, struct kg_arena *arena);

#endif
