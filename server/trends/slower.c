#include "server/trends/slower.h"

#include <inttypes.h>
#include <math.h>

#include "server/store/trends/timings.h"
#include "server/store/trends/tracks.h"
#include "server/trends/judge.h"
#include "validators/engine/compare/change.h"
#include "validators/engine/model/measurement.h"

/* How slow a finding is, which bounds a waiver of it. */
struct slowdown {
    double seconds, limit;
};

struct comparison {
    struct kg_changes changes;
    struct kg_arena arena;
    struct kg_map slowdowns; /* by subject */
};

static const char *grounds_of(const struct kg_ruling *ruling, struct kg_arena *arena)
{
    if (ruling->fallback)
        return kg_arena_printf(
            arena, "with little history, the runs' own noise explains up to %.2f", ruling->limit);
    return kg_arena_printf(arena, "its last %" PRId64 " runs explain up to %.2f", ruling->history,
                           ruling->limit);
}

static void note_series(struct kg_changes *changes, const struct kg_timed_series *series)
{
    struct kg_arena arena = { 0 };
    const char *subject = kg_timing_subject(series, &arena);

    kg_change_note(changes, &kg_change_rules[KG_CHANGE_SLOWER], subject,
                   "%.2f times as slow as on %s (%s to %s; %s): %s", series->after / series->before,
                   changes->report->timing->base,
                   kg_metric_format(&arena, KG_TIME_SECONDS, series->before),
                   kg_metric_format(&arena, KG_TIME_SECONDS, series->after),
                   grounds_of(&series->ruling, &arena), subject);
    kg_arena_free(&arena);
}

static void note_suite(struct kg_changes *changes, const struct kg_timed_suite *suite)
{
    struct kg_arena arena = { 0 };

    kg_change_note(changes, &kg_change_rules[KG_CHANGE_SLOWER], suite->testbed,
                   "%.2f times as slow as on %s (%s): the whole suite on %s", suite->factor,
                   changes->report->timing->base, grounds_of(&suite->ruling, &arena),
                   suite->testbed);
    kg_arena_free(&arena);
}

static void remember(struct comparison *comparison, const char *subject, struct slowdown slowdown)
{
    kg_map_put(&comparison->slowdowns, &comparison->arena, subject,
               kg_arena_copy(&comparison->arena, &slowdown, sizeof slowdown));
}

static void add_series(struct comparison *comparison, const struct kg_track *track)
{
    const struct kg_timed_series *series = &track->timed;
    struct kg_report *report = comparison->changes.report;
    struct kg_timing *timing = report->timing;

    timing->series.items[timing->series.count++] = *series;
    timing->counts[series->ruling.pace]++;
    timing->fallbacks += series->ruling.fallback;
    timing->runs = series->runs > timing->runs ? series->runs : timing->runs;
    if (!track->stands_out)
        return;
    note_series(&comparison->changes, series);
    remember(comparison, kg_timing_subject(series, &comparison->arena),
             (struct slowdown){ series->after, series->ruling.limit });
}

static double geometric_mean_time(const struct kg_tracks *tracks)
{
    double sum = 0;

    for (size_t i = 0; i < tracks->count; i++)
        sum += log(tracks->items[i].timed.after);
    return exp(sum / (double)tracks->count);
}

static void judge_testbed(struct comparison *comparison, struct kg_tracks *tracks)
{
    struct kg_report *report = comparison->changes.report;
    struct kg_arena scratch = { 0 };
    struct kg_timed_suite suite = kg_judge(tracks, &scratch);

    kg_arena_free(&scratch);
    suite.testbed = tracks->items[0].timed.testbed;
    for (size_t i = 0; i < tracks->count; i++)
        add_series(comparison, &tracks->items[i]);
    if (!isnan(suite.factor))
        KG_PUSH(&report->arena, &report->timing->suites, suite);
    if (suite.ruling.pace != KG_PACE_SLOWER)
        return;
    note_suite(&comparison->changes, &suite);
    remember(comparison, suite.testbed,
             (struct slowdown){ geometric_mean_time(tracks), suite.ruling.limit });
}

static void keep_slowdowns(struct kg_store *store, int64_t run, const struct comparison *comparison)
{
    for (size_t i = 0; i < comparison->changes.findings.count; i++) {
        const struct kg_finding *finding = &comparison->changes.findings.items[i];
        const struct slowdown *slowdown = kg_map_get(&comparison->slowdowns, finding->subject);
        kg_store_put_slowdown(store, run, finding, slowdown->seconds,
                              slowdown->seconds / slowdown->limit);
    }
}

void kg_slower_compare(struct kg_store *store, const struct kg_queued *request,
                       const struct kg_run *run, struct kg_report *report)
{
    struct comparison comparison = { .changes.report = report };
    size_t total = 0;

    if (!report->result_files)
        return;
    struct kg_testbed_tracks testbeds =
        kg_store_gather_tracks(store, request, run, report->result_files, &comparison.arena);
    for (size_t i = 0; i < testbeds.count; i++)
        total += testbeds.items[i].count;
    if (total) {
        struct kg_timing timing = {
            .base = kg_arena_strdup(&report->arena, run->base),
            .series = { kg_arena_alloc(&report->arena, total, sizeof(struct kg_timed_series)),
                        .capacity = total },
        };
        report->timing = kg_arena_copy(&report->arena, &timing, sizeof timing);
        for (size_t i = 0; i < testbeds.count; i++)
            judge_testbed(&comparison, &testbeds.items[i]);
        kg_timing_sort(&report->timing->series);
        kg_change_add(&comparison.changes);
        keep_slowdowns(store, run->id, &comparison);
    }
    kg_arena_free(&comparison.arena);
}
