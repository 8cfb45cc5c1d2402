/* What only the files of this folder use. */
#ifndef KG_API_PRIVATE_H
#define KG_API_PRIVATE_H

#include <jansson.h>

#include "server/store/trends/series.h"
#include "server/trends/buckets.h"
#include "server/trends/changes.h"
#include "validators/base/buffer.h"

/* trends_json.c: benchmark history as the API gives it. Each function returns a new reference. */

/* `recent` is its last points. `latest` is NULL if it has none. */
json_t *kg_series_to_json(const struct kg_series *series, const struct kg_samples *recent,
                          const struct kg_point *latest, struct kg_arena *arena);
json_t *kg_point_to_json(const struct kg_point *point, struct kg_arena *arena);
json_t *kg_bucket_to_json(const struct kg_bucket *bucket, struct kg_arena *arena);
json_t *kg_trend_to_json(const struct kg_trend *trend, struct kg_arena *arena);
json_t *kg_change_to_json(const struct kg_found_change *change, const struct kg_change_context *why,
                          struct kg_arena *arena);
json_t *kg_alert_change_to_json(const struct kg_alert_change *change,
                                const struct kg_change_context *why, struct kg_arena *arena);
/* Takes the reference to `changes`, a list of its largest. */
json_t *kg_alert_to_json(const struct kg_alert *alert, json_t *changes, struct kg_arena *arena);

/* trends_csv.c: a series' points or buckets as CSV. Each row ends with the series' names, so that
 * the files of several series can be joined. */
void kg_points_csv_header(struct kg_buffer *out);
void kg_points_to_csv(const struct kg_series *series, const struct kg_points *points,
                      struct kg_buffer *out, struct kg_arena *arena);
void kg_buckets_to_csv(const struct kg_series *series, const struct kg_buckets *buckets,
                       struct kg_buffer *out, struct kg_arena *arena);

#endif
