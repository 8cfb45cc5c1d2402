/* The change points of a stored series, and what else changed at them. */
#ifndef KG_TRENDS_CHANGES_H
#define KG_TRENDS_CHANGES_H

#include "server/store/trends/alerts.h"

/* How many points are searched, so that a series costs no more as its history grows. */
enum { KG_SEARCHED_POINTS = 1000 };

struct kg_found_change {
    size_t index, length; /* of the new level, among the values of its metric */
    struct kg_change_point point;
    bool alert, worse;
};

struct kg_found_changes {
    struct kg_found_change *items;
    size_t count, capacity;
};

/* Oldest first, with indexes that count from the first of the samples. */
struct kg_found_changes kg_changes_among(const struct kg_samples *samples, enum kg_metric metric,
                                         struct kg_arena *arena);
/* Among the last points up to a time, or KG_NO_TIME. The time only crops: it moves no change.
 * Indexes count from the series' start. */
struct kg_found_changes kg_changes_of_series(struct kg_store *store, int64_t series,
                                             enum kg_metric metric, int64_t to,
                                             struct kg_arena *arena);

struct kg_change_context {
    const char *commit;         /* of the first value of the new level; or NULL */
    struct kg_moment last_good; /* of the value before that */
    /* Both NULL unless the attribute is known on either side, and differs. */
    struct {
        const char *before, *after;
    } attributes[KG_ATTRIBUTES];
};

struct kg_change_context kg_changes_explain(struct kg_store *store, int64_t series,
                                            const struct kg_change_point *point,
                                            struct kg_arena *arena);

#endif
