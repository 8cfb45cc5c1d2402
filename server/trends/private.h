/* What the files of server/trends share. */
#ifndef KG_TRENDS_PRIVATE_H
#define KG_TRENDS_PRIVATE_H

#include "server/store/trends/analyses.h"

/* partition.c: the least-squares split of a sequence into segments. */

/* A level must hold this long, so that a spike is not two changes. */
enum { KG_SHORTEST_SEGMENT = 3 };

/* Segment i runs from items[i] up to items[i + 1]: the first item is 0, and the last the count. */
struct kg_bounds {
    size_t *items;
    size_t count, capacity;
};

/* The split for which squared deviations, plus `penalty` a segment, add up to least. There must
 * be KG_SHORTEST_SEGMENT values or more. */
struct kg_bounds kg_partition(const double *values, size_t count, double penalty,
                              struct kg_arena *arena);

/* levels.c: the levels of a sequence of finite values. docs/trends.md describes the method. */

/* With fewer values, too little is known of their scatter to trust a step. */
enum { KG_FEWEST_FOR_ALERT = 20 };
/* Two levels that differ by less than this many percent raise no alert. */
enum { KG_LEAST_PERCENT_FOR_ALERT = 2 };

struct kg_level {
    size_t index, length; /* its first value, and how many it has */
    double before, after; /* the median of the level before, and its own */
    bool alert;           /* the step to it is large and certain enough, in either direction */
};

struct kg_levels {
    struct kg_level *items;
    size_t count, capacity;
};

/* Gives every level but the first, so each one begins at a change point. */
struct kg_levels kg_levels_find(const double *values, size_t count, struct kg_arena *arena);

/* Gives the logarithms of the values if all have one, and else the values. */
const double *kg_levels_logs(const double *values, size_t count, struct kg_arena *arena);
/* Gives the standard deviation of two or more values around their levels. */
double kg_levels_scatter(const double *logs, size_t count, struct kg_arena *arena);

/* review.c: what a series' present change points mean for the alerts that it has raised. */

/* Fills analysis->updates, in the arena, with each change that is new, has recovered, or has had
 * points excluded. It only reads the store. */
void kg_review_series(struct kg_store *store, struct kg_analysis *analysis, struct kg_arena *arena);

#endif
