#include "validators/checkers/benchmark_noise/keeper.h"

#include <string.h>

static void keep_text(struct kg_noise_keeper *keeper, const char **text)
{
    if (!*text)
        return;
    void **kept = kg_map_slot(&keeper->texts, &keeper->arena, *text, strlen(*text));
    if (!*kept)
        *kept = kg_arena_strdup(&keeper->arena, *text);
    *text = *kept;
}

struct kg_result_file *kg_noise_keeper_copy(struct kg_noise_keeper *keeper,
                                            const struct kg_result_file *file)
{
    size_t count = file->measurements.count;

    pthread_mutex_lock(&keeper->lock);
    struct kg_result_file *copy = kg_arena_copy(&keeper->arena, file, sizeof *file);
    keep_text(keeper, &copy->branch);
    keep_text(keeper, &copy->commit);
    for (size_t i = 0; i < KG_ATTRIBUTES; i++)
        keep_text(keeper, &copy->attributes[i]);
    copy->measurements.capacity = count;
    copy->measurements.items = kg_arena_copy(&keeper->arena, file->measurements.items,
                                             count * sizeof(struct kg_measurement));
    for (size_t i = 0; i < count; i++) {
        struct kg_measurement *measurement = &copy->measurements.items[i];
        keep_text(keeper, &measurement->testbed);
        keep_text(keeper, &measurement->benchmark);
        keep_text(keeper, &measurement->variant);
        keep_text(keeper, &measurement->specialization);
    }
    pthread_mutex_unlock(&keeper->lock);
    return copy;
}
