/* Keeps the measurements of files that several threads have judged. Names repeat from day to day,
 * so each is kept once. */
#ifndef KG_BENCHMARK_NOISE_KEEPER_H
#define KG_BENCHMARK_NOISE_KEEPER_H

#include <pthread.h>

#include "validators/base/map.h"
#include "validators/engine/model/measurement.h"

struct kg_noise_keeper {
    pthread_mutex_t lock;
    struct kg_arena arena;
    struct kg_map texts;
};

/* A copy that is wholly in the keeper's arena. */
struct kg_result_file *kg_noise_keeper_copy(struct kg_noise_keeper *keeper,
                                            const struct kg_result_file *file);

#endif
