/* The file that the noise-thresholds option names: a YAML mapping from a name, or a pattern in
 * which * stands for any text, to a percentage. */
#ifndef KG_BENCHMARK_NOISE_THRESHOLDS_H
#define KG_BENCHMARK_NOISE_THRESHOLDS_H

#include "validators/base/map.h"
#include "validators/input/tree.h"

struct kg_noise_pattern {
    struct kg_texts pieces; /* the texts before, between and after the stars */
    double percent;
};

/* A zeroed struct matches nothing. */
struct kg_noise_thresholds {
    struct kg_map by_name; /* to a double */
    KG_VECTOR(struct kg_noise_pattern) patterns;
};

/* Reads a decimal number of 0 or more that has no sign or unit. NaN for any other text. */
double kg_noise_threshold_parse(const char *text);

/* The thresholds live in the arena. */
enum kg_result kg_noise_thresholds_load(const struct kg_tree *file, struct kg_arena *arena,
                                        struct kg_noise_thresholds *thresholds,
                                        struct kg_error *err);

/* The threshold of an entry that goes by these names, the most specific first; NaN if it has none.
 * An exact name wins over the patterns, of which the first that matches counts. */
double kg_noise_thresholds_find(const struct kg_noise_thresholds *thresholds,
                                const char *const *names, size_t count);

#endif
