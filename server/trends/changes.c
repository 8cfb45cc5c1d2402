#include "server/trends/changes.h"

#include <math.h>

#include "server/trends/private.h"
#include "validators/base/text.h"

struct kg_found_changes kg_changes_among(const struct kg_samples *samples, enum kg_metric metric,
                                         struct kg_arena *arena)
{
    double *values = kg_arena_alloc(arena, samples->count, sizeof *values);
    size_t *positions = kg_arena_alloc(arena, samples->count, sizeof *positions), count = 0;
    bool more_is_worse = metric == KG_NOISE_PERCENT || metric == KG_TIME_SECONDS;
    struct kg_found_changes changes = { 0 };

    for (size_t i = 0; i < samples->count; i++) {
        values[count] = samples->items[i].values[metric];
        positions[count] = i;
        count += !isnan(values[count]);
    }
    struct kg_levels levels = kg_levels_find(values, count, arena);
    for (size_t i = 0; i < levels.count; i++) {
        const struct kg_level *level = &levels.items[i];
        const struct kg_sample *first = &samples->items[positions[level->index]];
        struct kg_found_change change = {
            .index = level->index,
            .length = level->length,
            .point = { .metric = metric,
                       .time = first->time,
                       .run = first->run,
                       .result = first->result,
                       .previous_result = samples->items[positions[level->index - 1]].result,
                       .before = level->before,
                       .after = level->after },
            .alert = level->alert,
            .worse = more_is_worse ? level->after > level->before : level->after < level->before,
        };
        KG_PUSH(arena, &changes, change);
    }
    return changes;
}

/* The points after `to` are searched too, since they tell where a step just before it began. */
static struct kg_samples samples_around(struct kg_store *store, int64_t series, int64_t to,
                                        struct kg_arena *arena)
{
    struct kg_span before = kg_span_last(KG_SEARCHED_POINTS);
    struct kg_span after = { to + 1, KG_NO_TIME, .page.limit = KG_SEARCHED_POINTS };

    before.to = to;
    struct kg_samples samples = kg_store_list_samples(store, series, &before, arena);
    if (to == KG_NO_TIME)
        return samples;
    struct kg_samples later = kg_store_list_samples(store, series, &after, arena);
    for (size_t i = 0; i < later.count; i++)
        KG_PUSH(arena, &samples, later.items[i]);
    return samples;
}

struct kg_found_changes kg_changes_of_series(struct kg_store *store, int64_t series,
                                             enum kg_metric metric, int64_t to,
                                             struct kg_arena *arena)
{
    struct kg_samples samples = samples_around(store, series, to, arena);
    struct kg_found_changes changes = kg_changes_among(&samples, metric, arena);

    while (to != KG_NO_TIME && changes.count && changes.items[changes.count - 1].point.time > to)
        changes.count--;
    size_t earlier =
        changes.count ? kg_store_count_values_before(store, series, metric, samples.items) : 0;
    for (size_t i = 0; i < changes.count; i++)
        changes.items[i].index += earlier;
    return changes;
}

struct kg_change_context kg_changes_explain(struct kg_store *store, int64_t series,
                                            const struct kg_change_point *point,
                                            struct kg_arena *arena)
{
    struct kg_result_facts before =
        kg_store_get_result_facts(store, series, point->previous_result, arena);
    struct kg_result_facts after = kg_store_get_result_facts(store, series, point->result, arena);
    struct kg_change_context context = {
        .commit = after.commit,
        .last_good = kg_store_get_moment(store, point->previous_result, arena),
    };

    for (size_t i = 0; i < KG_ATTRIBUTES; i++) {
        if (before.attributes[i] && after.attributes[i] &&
            !kg_text_equal(before.attributes[i], after.attributes[i])) {
            context.attributes[i].before = before.attributes[i];
            context.attributes[i].after = after.attributes[i];
        }
    }
    return context;
}
