/* The fields of result files, where a value of the wrong type counts as absent. */
#ifndef KG_BENCHMARK_NOISE_FIELDS_H
#define KG_BENCHMARK_NOISE_FIELDS_H

#include "validators/formats/number.h"

/* NaN when absent. */
double kg_field_number(const struct kg_node *map, const char *key);
bool kg_field_is_true(const struct kg_node *map, const char *key);
/* NULL when absent or empty; else as kg_field_name gives it. */
const char *kg_field_text(struct kg_arena *arena, const struct kg_node *map, const char *key);

/* The seconds in "ns", "us", "ms" or "s"; NaN for any other node. */
double kg_field_seconds_per_unit(const struct kg_node *unit);

/* The text itself, or past KG_MAX_NAME_BYTES its start and a digest of the whole. */
const char *kg_field_name(struct kg_arena *arena, const char *text);
/* Appends a mapping as "a=1, b=2", sorted by key. */
void kg_field_append_pairs(struct kg_buffer *out, struct kg_arena *arena,
                           const struct kg_node *map);

static inline const char *kg_field_or(const char *text, const char *otherwise)
{
    return text ? text : otherwise;
}

#endif
