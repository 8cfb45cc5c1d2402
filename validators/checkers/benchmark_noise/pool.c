#include "validators/checkers/benchmark_noise/private.h"

#include <string.h>

static void intern(struct kg_noise_pool *pool, const char **text)
{
    if (!*text)
        return;
    void **kept = kg_map_slot(&pool->texts, &pool->arena, *text, strlen(*text));
    if (!*kept)
        *kept = kg_arena_strdup(&pool->arena, *text);
    *text = *kept;
}

const char *kg_noise_pool_text(struct kg_noise_pool *pool, const char *text)
{
    pthread_mutex_lock(&pool->lock);
    intern(pool, &text);
    pthread_mutex_unlock(&pool->lock);
    return text;
}

struct kg_result_file *kg_noise_pool_copy(struct kg_noise_pool *pool,
                                          const struct kg_result_file *file)
{
    size_t count = file->measurements.count;

    pthread_mutex_lock(&pool->lock);
    struct kg_result_file *copy = kg_arena_copy(&pool->arena, file, sizeof *file);
    intern(pool, &copy->branch);
    intern(pool, &copy->commit);
    for (size_t i = 0; i < KG_ATTRIBUTES; i++)
        intern(pool, &copy->attributes[i]);
    copy->measurements.capacity = count;
    copy->measurements.items = kg_arena_copy(&pool->arena, file->measurements.items,
                                             count * sizeof(struct kg_measurement));
    for (size_t i = 0; i < count; i++) {
        struct kg_measurement *measurement = &copy->measurements.items[i];
        intern(pool, &measurement->testbed);
        intern(pool, &measurement->benchmark);
        intern(pool, &measurement->kernel);
        intern(pool, &measurement->variant);
        intern(pool, &measurement->specialization);
    }
    pthread_mutex_unlock(&pool->lock);
    return copy;
}
