#include "validators/report/private.h"

#include <inttypes.h>
#include <math.h>

#include "validators/engine/model/measurement.h"

enum { SUITES_SHOWN = 10 };

const char *kg_timing_note(const struct kg_timing *timing, struct kg_arena *arena)
{
    int64_t compared = kg_timing_left_out(timing, 0) - timing->counts[KG_VERDICT_NEW];

    if (timing->base_lacks_times)
        return "No time was compared: the baseline holds none. Save it again with `kernelgate "
               "check --format json`.";
    if (compared == 0 && timing->counts[KG_VERDICT_NEW])
        return kg_arena_printf(arena,
                               "No time was compared: %s has no history of these benchmarks on "
                               "this testbed.",
                               timing->base);
    if (timing->fallbacks == 0)
        return NULL;
    if (kg_text_equal(timing->base, KG_TIMING_BASELINE))
        return "With one run to compare with, only a large change shows.";
    return kg_arena_printf(arena,
                           "There is little history on %s for %" PRId64
                           " series, so the comparison falls back on the two runs' own noise, and "
                           "only a large change shows.",
                           timing->base, timing->fallbacks);
}

static const char *counts_of(const struct kg_timing *timing, struct kg_arena *arena)
{
    struct kg_texts counts = { 0 };

    for (size_t i = 0; i < KG_VERDICTS; i++) {
        if (timing->counts[i] || i == KG_VERDICT_SLOWER)
            KG_PUSH(
                arena, &counts,
                kg_arena_printf(arena, "%" PRId64 " %s", timing->counts[i], kg_verdict_names[i]));
    }
    return kg_arena_printf(
        arena, "Times against %s%s: %s.", timing->base,
        timing->runs > 1
            ? kg_arena_printf(arena, ", over %" PRId64 " runs of this commit", timing->runs)
            : "",
        kg_text_join(arena, &counts, ", "));
}

static const char *suite_sentence(const struct kg_timed_suite *suite, struct kg_arena *arena)
{
    if (suite->judgement.verdict == KG_VERDICT_SAME)
        return kg_arena_printf(arena,
                               "The machine factor on %s is %.2f; up to %.2f is put down to the "
                               "machine.",
                               suite->testbed, suite->factor, suite->judgement.limit);
    return kg_arena_printf(arena,
                           "The whole suite on %s is %s: it takes %.2f times as long, which the "
                           "machine does not explain.",
                           suite->testbed, kg_verdict_names[suite->judgement.verdict],
                           suite->factor);
}

struct kg_texts kg_timing_sentences(const struct kg_timing *timing, struct kg_arena *arena)
{
    const char *note = kg_timing_note(timing, arena);
    struct kg_texts sentences = { 0 };

    if (kg_timing_left_out(timing, 0))
        KG_PUSH(arena, &sentences, counts_of(timing, arena));
    if (note)
        KG_PUSH(arena, &sentences, note);
    for (size_t i = 0; i < timing->suites.count && i < SUITES_SHOWN; i++)
        KG_PUSH(arena, &sentences, suite_sentence(&timing->suites.items[i], arena));
    return sentences;
}

static const char *ratio_text(double ratio, struct kg_arena *arena)
{
    return isnan(ratio)
               ? "–"
               : kg_arena_printf(arena, ratio >= 0.1 && ratio < 1000 ? "%.2f" : "%.2g", ratio);
}

struct kg_timing_cells kg_timing_cells(const struct kg_timed_series *series, struct kg_arena *arena)
{
    return (struct kg_timing_cells){ kg_metric_format(arena, KG_TIME_SECONDS, series->before),
                                     kg_metric_format(arena, KG_TIME_SECONDS, series->after),
                                     ratio_text(series->after / series->before, arena),
                                     ratio_text(series->judgement.limit, arena) };
}

const char *kg_timing_label(const struct kg_timed_series *series, struct kg_arena *arena)
{
    const char *subject = kg_timing_subject(series, arena);

    return kg_timing_has_other_kernel(series) ? kg_arena_printf(arena, "%s (other kernel)", subject)
                                              : subject;
}

int64_t kg_timing_left_out(const struct kg_timing *timing, size_t rows)
{
    int64_t total = 0;

    for (size_t i = 0; i < KG_VERDICTS; i++)
        total += timing->counts[i];
    return total - (int64_t)rows;
}
