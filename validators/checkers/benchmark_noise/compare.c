/* The change rules for two reports that both have their times, as with --baseline. The daemon keeps
 * times in its history, and compares with that. */
#include "validators/checkers/benchmark_noise/private.h"

#include <math.h>

#include "validators/engine/compare/times.h"

struct comparison {
    struct kg_arena arena;
    bool ignores_benchmark;
    struct kg_map before, after; /* the names that each has; `before` leads to measurements */
    struct kg_map testbed_by_name;
    struct kg_testbeds_times testbeds;
};

/* Some formats name a benchmark after its file or program, and two of those must differ. */
static bool is_one_benchmark_in_one_file(const struct kg_report *report,
                                         const struct kg_measurements *latest)
{
    for (size_t i = 1; i < latest->count; i++) {
        if (!kg_text_equal(latest->items[i].benchmark, latest->items[0].benchmark))
            return false;
    }
    return json_integer_value(json_object_get(report->summary, "files")) == 1;
}

static const char *name_of(struct comparison *comparison, const struct kg_measurement *of)
{
    return kg_arena_printf(&comparison->arena, "%s\n%s\n%s\n%s", of->testbed,
                           comparison->ignores_benchmark ? "" : of->benchmark, of->variant,
                           of->specialization);
}

/* Gives NULL for a testbed that is not there, unless it `adds` it. */
static struct kg_testbed_times *testbed_of(struct comparison *comparison, const char *name,
                                           bool adds)
{
    struct kg_testbeds_times *all = &comparison->testbeds;
    const size_t *index = kg_map_get(&comparison->testbed_by_name, name);

    if (index || !adds)
        return index ? &all->items[*index] : NULL;
    kg_map_put(&comparison->testbed_by_name, &comparison->arena, name,
               kg_arena_copy(&comparison->arena, &all->count, sizeof all->count));
    KG_PUSH(&comparison->arena, all, (struct kg_testbed_times){ .name = name, .base_runs = 1 });
    return &all->items[all->count - 1];
}

static void add_series(struct comparison *comparison, const struct kg_measurement *now)
{
    struct kg_arena *arena = &comparison->arena;
    const char *name = name_of(comparison, now);
    const struct kg_measurement *old = kg_map_get(&comparison->before, name);
    struct kg_series_times series = {
        .timed = { now->testbed, now->benchmark, now->variant,
                   .specialization = now->specialization },
    };

    if (old) {
        struct kg_past_value value = { (float)log(old->values[KG_TIME_SECONDS]), 0 };
        series.history = kg_arena_copy(arena, &value, sizeof value);
        series.count = 1;
        series.base_error = kg_time_judge_error(old->values[KG_NOISE_PERCENT], old->samples);
        series.timed.kernel_before = old->kernel;
    }
    kg_series_times_add(&series, now);
    kg_map_add(&comparison->after, arena, name);
    struct kg_testbed_times *testbed = testbed_of(comparison, now->testbed, true);
    KG_PUSH(arena, testbed, series);
}

void kg_noise_compare(struct kg_changes *changes, const struct kg_report *before,
                      const struct kg_report *after)
{
    struct comparison comparison = { 0 };
    struct kg_arena *arena = &comparison.arena;

    /* Times belong to their own report. A part that has gone or moved has none to compare. */
    if (!before->result_files || changes->report != after)
        return;
    struct kg_measurements old = kg_measurements_latest_times(before->result_files, arena);
    struct kg_measurements now = kg_measurements_latest_times(after->result_files, arena);

    comparison.ignores_benchmark =
        is_one_benchmark_in_one_file(before, &old) && is_one_benchmark_in_one_file(after, &now);
    for (size_t i = 0; i < old.count; i++)
        kg_map_put(&comparison.before, arena, name_of(&comparison, &old.items[i]), &old.items[i]);
    for (size_t i = 0; i < now.count; i++)
        add_series(&comparison, &now.items[i]);
    for (size_t i = 0; i < old.count; i++) {
        const struct kg_measurement *entry = &old.items[i];
        struct kg_testbed_times *testbed = testbed_of(&comparison, entry->testbed, false);
        if (testbed && !kg_map_get(&comparison.after, name_of(&comparison, entry)))
            KG_PUSH(arena, &testbed->missing, kg_measurement_name(entry, arena));
    }
    kg_times_compare(changes, KG_TIMING_BASELINE, &comparison.testbeds, arena);
    kg_arena_free(arena);
}

bool kg_noise_has_again(const struct kg_report *report, const char *subject)
{
    (void)report;
    (void)subject;
    return true;
}
