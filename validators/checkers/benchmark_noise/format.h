/* The tools whose result files are read. */
#ifndef KG_BENCHMARK_NOISE_FORMAT_H
#define KG_BENCHMARK_NOISE_FORMAT_H

#include "validators/checkers/benchmark_noise/file.h"

struct kg_noise_format {
    const char *name;
    /* A file is of this format when its top has both keys. The second may be NULL. */
    const char *list_key, *other_key;
    /* Optional. False, after one finding, when nothing in the file can be used. */
    bool (*accept)(struct kg_noise_file *file);
    /* For a file whose entry list has items. */
    void (*read)(struct kg_noise_file *file);
};

extern const struct kg_noise_format kg_noise_primbench, kg_noise_nvbench, kg_noise_google,
    kg_noise_hyperfine;

/* NULL when it is of none. */
const struct kg_noise_format *kg_noise_format_of(const struct kg_node *top);

/* Judges file->top. False, after one finding, when nothing in the file can be used. */
bool kg_noise_format_read(struct kg_noise_file *file);

#endif
