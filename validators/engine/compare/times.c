#include "validators/engine/compare/times.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "validators/engine/model/measurement.h"

struct comparison {
    struct kg_changes *changes;
    struct kg_arena *arena;
    struct kg_map slowdowns;
};

void kg_series_times_add(struct kg_series_times *series, const struct kg_measurement *measurement)
{
    memmove(series->repeats + 1, series->repeats, sizeof series->repeats - sizeof *series->repeats);
    series->repeats[0] = measurement->values[KG_TIME_SECONDS];
    series->timed.runs += series->timed.runs < KG_MAX_REPEATS;
    series->timed.kernel_after = measurement->kernel;
    series->own_error =
        kg_time_judge_error(measurement->values[KG_NOISE_PERCENT], measurement->samples);
}

static const char *grounds_of(const struct kg_judgement *judgement, struct kg_arena *arena)
{
    if (judgement->fallback)
        return kg_arena_printf(arena,
                               "with little history, the runs' own noise explains up to %.2f",
                               judgement->limit);
    return kg_arena_printf(arena, "its last %" PRId64 " runs explain up to %.2f",
                           judgement->history, judgement->limit);
}

static void note_slower(struct comparison *comparison, const char *subject, const char *message,
                        struct kg_slowdown slowdown)
{
    kg_change_note(comparison->changes, &kg_change_rules[KG_CHANGE_SLOWER], subject, "%s", message);
    kg_map_put(&comparison->slowdowns, comparison->arena, subject,
               kg_arena_copy(comparison->arena, &slowdown, sizeof slowdown));
}

static const char *kernel_change_of(const struct kg_timed_series *series, struct kg_arena *arena)
{
    const char *before = series->kernel_before, *after = series->kernel_after;

    if (!kg_timing_has_other_kernel(series))
        return "";
    return kg_arena_printf(arena, "; the kernel changed from %s to %s",
                           kg_kernel_difference(arena, before, after),
                           kg_kernel_difference(arena, after, before));
}

static void add_series(struct comparison *comparison, const struct kg_series_times *times)
{
    const struct kg_timed_series *series = &times->timed;
    struct kg_timing *timing = comparison->changes->report->timing;
    struct kg_arena *arena = comparison->arena;
    struct kg_timed_series *kept = &timing->series.items[timing->series.count++];

    /* The old kernel's name is the base's, which does not live as long as the report. */
    *kept = *series;
    kept->kernel_before =
        kg_timing_has_other_kernel(series)
            ? kg_arena_strdup(&comparison->changes->report->arena, series->kernel_before)
            : NULL;
    timing->counts[series->judgement.verdict]++;
    timing->fallbacks += series->judgement.fallback;
    timing->runs = series->runs > timing->runs ? series->runs : timing->runs;
    if (!times->has_own_finding)
        return;
    const char *subject = kg_timing_subject(series, arena);
    note_slower(comparison, subject,
                kg_arena_printf(arena, "%.2f times as slow as on %s (%s to %s; %s%s): %s",
                                series->after / series->before, timing->base,
                                kg_metric_format(arena, KG_TIME_SECONDS, series->before),
                                kg_metric_format(arena, KG_TIME_SECONDS, series->after),
                                grounds_of(&series->judgement, arena),
                                kernel_change_of(series, arena), subject),
                (struct kg_slowdown){ series->after, series->judgement.limit });
}

static double geometric_mean_time(const struct kg_testbed_times *testbed)
{
    double sum = 0;

    for (size_t i = 0; i < testbed->count; i++)
        sum += log(testbed->items[i].timed.after);
    return exp(sum / (double)testbed->count);
}

static void judge_testbed(struct comparison *comparison, struct kg_testbed_times *testbed)
{
    struct kg_report *report = comparison->changes->report;
    struct kg_arena scratch = { 0 };
    struct kg_timed_suite suite = kg_time_judge(testbed, &scratch);

    kg_arena_free(&scratch);
    suite.testbed = testbed->name;
    for (size_t i = 0; i < testbed->count; i++)
        add_series(comparison, &testbed->items[i]);
    if (!isnan(suite.factor))
        KG_PUSH(&report->arena, &report->timing->suites, suite);
    if (suite.judgement.verdict != KG_VERDICT_SLOWER)
        return;
    note_slower(comparison, suite.testbed,
                kg_arena_printf(comparison->arena,
                                "%.2f times as slow as on %s (%s): the whole suite on %s",
                                suite.factor, report->timing->base,
                                grounds_of(&suite.judgement, comparison->arena), suite.testbed),
                (struct kg_slowdown){ geometric_mean_time(testbed), suite.judgement.limit });
}

static void note_missing(struct comparison *comparison, const struct kg_testbed_times *testbed)
{
    enum { NAMES_SHOWN = 3 };
    struct kg_texts shown = testbed->missing;
    size_t count = shown.count;

    shown.count = count < NAMES_SHOWN ? count : NAMES_SHOWN;
    struct kg_finding *finding = kg_change_note(
        comparison->changes, &kg_change_rules[KG_CHANGE_LOST_BENCHMARK], testbed->name,
        "%zu benchmark%s that %s measured on %s %s missing: %s%s", count, kg_text_plural(count),
        comparison->changes->report->timing->base, testbed->name, count == 1 ? "is" : "are",
        kg_text_join(comparison->arena, &shown, "; "), count > shown.count ? "; ..." : "");
    if (finding)
        finding->count = (uint32_t)count;
}

struct kg_map kg_times_compare(struct kg_changes *changes, const char *base,
                               const struct kg_testbeds_times *testbeds, struct kg_arena *arena)
{
    struct comparison comparison = { changes, .arena = arena };
    struct kg_report *report = changes->report;
    size_t total = 0;

    for (size_t i = 0; i < testbeds->count; i++)
        total += testbeds->items[i].count;
    if (total == 0)
        return comparison.slowdowns;
    struct kg_timing timing = {
        .base = kg_arena_strdup(&report->arena, base),
        .series = { kg_arena_alloc(&report->arena, total, sizeof(struct kg_timed_series)),
                    .capacity = total },
    };
    report->timing = kg_arena_copy(&report->arena, &timing, sizeof timing);
    for (size_t i = 0; i < testbeds->count; i++) {
        judge_testbed(&comparison, &testbeds->items[i]);
        if (testbeds->items[i].missing.count)
            note_missing(&comparison, &testbeds->items[i]);
    }
    kg_timing_sort(&report->timing->series);
    return comparison.slowdowns;
}
