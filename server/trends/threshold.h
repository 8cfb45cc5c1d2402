/* The noise threshold that a series' history would suit. */
#ifndef KG_TRENDS_THRESHOLD_H
#define KG_TRENDS_THRESHOLD_H

#include "server/trends/changes.h"

enum { KG_FEWEST_FOR_THRESHOLD = 10 };

struct kg_threshold_advice {
    double percent;      /* NaN with too few values */
    size_t values, over; /* how many it is from, and how many of those it would have failed */
    int64_t since;       /* when their level began, if it is a new one; else KG_NO_TIME */
    bool is_worse;       /* that level is noisier than the one before */
};

struct kg_threshold_advice kg_threshold_advise(struct kg_store *store, int64_t series,
                                               struct kg_arena *arena);

#endif
