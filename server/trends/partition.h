/* The least-squares split of a sequence into level segments. */
#ifndef KG_TRENDS_PARTITION_H
#define KG_TRENDS_PARTITION_H

#include "validators/base/arena.h"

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

#endif
