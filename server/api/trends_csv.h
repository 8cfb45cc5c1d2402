/* A series' points or buckets as CSV. Each row ends with the series' names, so that the files of
 * several series can be joined. */
#ifndef KG_API_TRENDS_CSV_H
#define KG_API_TRENDS_CSV_H

#include "server/store/trends/series.h"
#include "server/trends/buckets.h"
#include "validators/base/buffer.h"

void kg_points_to_csv(const struct kg_series *series, const struct kg_points *points,
                      struct kg_buffer *out, struct kg_arena *arena);
void kg_buckets_to_csv(const struct kg_series *series, const struct kg_buckets *buckets,
                       struct kg_buffer *out, struct kg_arena *arena);

#endif
