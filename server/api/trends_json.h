/* Benchmark history as the API gives it. Each function returns a new reference. */
#ifndef KG_API_TRENDS_JSON_H
#define KG_API_TRENDS_JSON_H

#include <jansson.h>

#include "server/trends/buckets.h"
#include "server/trends/changes.h"

/* `recent` is its last points. `latest` is NULL if it has none. */
json_t *kg_series_to_json(const struct kg_series *series, const struct kg_samples *recent,
                          const struct kg_point *latest, struct kg_arena *arena);
json_t *kg_point_to_json(const struct kg_point *point, struct kg_arena *arena);
json_t *kg_bucket_to_json(const struct kg_bucket *bucket, struct kg_arena *arena);
json_t *kg_trend_to_json(const struct kg_trend *trend, struct kg_arena *arena);
json_t *kg_change_to_json(const struct kg_change *change, const struct kg_circumstances *why,
                          struct kg_arena *arena);
json_t *kg_alert_change_to_json(const struct kg_alert_change *change,
                                const struct kg_circumstances *why, struct kg_arena *arena);
/* Takes the reference to `changes`, a list of its largest. */
json_t *kg_alert_to_json(const struct kg_alert *alert, json_t *changes, struct kg_arena *arena);

#endif
