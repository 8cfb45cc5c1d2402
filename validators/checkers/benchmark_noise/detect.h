/* Tells result files from the other JSON in a tree, where the user has named no checker. */
#ifndef KG_BENCHMARK_NOISE_DETECT_H
#define KG_BENCHMARK_NOISE_DETECT_H

#include "validators/base/parallel.h"
#include "validators/input/tree.h"

enum kg_noise_likeness {
    KG_NOISE_UNRELATED,
    /* It is broken, and shows no sign of being a result file. Only its neighbours can tell. */
    KG_NOISE_DOUBTFUL,
    /* It is a result file, or what a killed run or a failed copy may have left of one. */
    KG_NOISE_RESULTS,
    /* It is large and starts like a result file, so kg_noise_format_is_certain must decide. */
    KG_NOISE_LIKELY,
};

/* Reads only the start of a .json file, into the scratch. `path` is what the user calls the file,
 * and `name` leads to it in the tree. */
enum kg_noise_likeness kg_noise_detect(const struct kg_tree *tree, const char *name,
                                       const char *path, struct kg_scratch *scratch);

#endif
