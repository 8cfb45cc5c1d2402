#include "validators/engine/model/timing.h"

#include <math.h>
#include <string.h>

#include "validators/engine/model/measurement.h"

enum { SLOWER_SHOWN = 20, OTHERS_SHOWN = 5 };

const char *const kg_verdict_names[KG_VERDICTS] = { "slower", "faster", "same", "new" };

enum kg_verdict kg_verdict_named(const char *name)
{
    enum kg_verdict verdict = 0;

    while (verdict < KG_VERDICTS && !kg_text_equal(name, kg_verdict_names[verdict]))
        verdict++;
    return verdict;
}

bool kg_timing_has_other_kernel(const struct kg_timed_series *series)
{
    return series->kernel_before && series->kernel_after &&
           strcmp(series->kernel_before, series->kernel_after) != 0;
}

static int slowest_first(const void *left, const void *right)
{
    static const int ranks[KG_VERDICTS] = { [KG_VERDICT_SLOWER] = 0,
                                            [KG_VERDICT_SAME] = 1,
                                            [KG_VERDICT_FASTER] = 2,
                                            [KG_VERDICT_NEW] = 3 };
    const struct kg_timed_series *a = left, *b = right;
    double ratio_a = a->after / a->before, ratio_b = b->after / b->before;
    int order = ranks[a->judgement.verdict] - ranks[b->judgement.verdict];

    order = order ? order : (ratio_a < ratio_b) - (ratio_a > ratio_b);
    order = order ? order : strcmp(a->testbed, b->testbed);
    order = order ? order : strcmp(a->benchmark, b->benchmark);
    order = order ? order : strcmp(a->variant, b->variant);
    return order ? order : strcmp(a->specialization, b->specialization);
}

void kg_timing_sort(struct kg_timed_list *series)
{
    KG_SORT(series, slowest_first);
}

struct kg_timed_list kg_timing_digest(const struct kg_timed_list *series, struct kg_arena *arena)
{
    struct kg_timed_list digest = { 0 };
    size_t compared = series->count;

    while (compared > 0 && series->items[compared - 1].judgement.verdict == KG_VERDICT_NEW)
        compared--;
    for (size_t i = 0; i < compared; i++) {
        enum kg_verdict verdict = series->items[i].judgement.verdict;
        if (i < (verdict == KG_VERDICT_SLOWER ? SLOWER_SHOWN : OTHERS_SHOWN) ||
            (verdict == KG_VERDICT_FASTER && i + OTHERS_SHOWN >= compared))
            KG_PUSH(arena, &digest, series->items[i]);
    }
    return digest;
}

void kg_timing_add(struct kg_report *whole, const struct kg_timing *part)
{
    if (!part)
        return;
    if (!whole->timing)
        whole->timing = kg_arena_alloc(&whole->arena, 1, sizeof *whole->timing);
    struct kg_timing *sum = whole->timing;

    sum->base = part->base;
    sum->base_lacks_times |= part->base_lacks_times;
    for (size_t i = 0; i < KG_VERDICTS; i++)
        sum->counts[i] += part->counts[i];
    sum->fallbacks += part->fallbacks;
    sum->runs = part->runs > sum->runs ? part->runs : sum->runs;
    for (size_t i = 0; i < part->suites.count; i++)
        KG_PUSH(&whole->arena, &sum->suites, part->suites.items[i]);
    struct kg_timed_list digest = kg_timing_digest(&part->series, &whole->arena);
    for (size_t i = 0; i < digest.count; i++)
        KG_PUSH(&whole->arena, &sum->series, digest.items[i]);
    kg_timing_sort(&sum->series);
    sum->series = kg_timing_digest(&sum->series, &whole->arena);
}

const char *kg_timing_subject(const struct kg_timed_series *series, struct kg_arena *arena)
{
    return kg_arena_printf(arena, "%s / %s%s%s%s%s", series->testbed, series->benchmark,
                           *series->variant ? " / " : "", series->variant,
                           *series->specialization ? " / " : "", series->specialization);
}
