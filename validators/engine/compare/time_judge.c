/* Times, shifts and margins are all logarithms here, so a margin of 0.03 is about 3%. */
#include "validators/engine/compare/time_judge.h"

#include <math.h>
#include <string.h>

#include "validators/base/statistics.h"
#include "validators/engine/compare/machine_factor.h"

enum { LEVEL_VALUES = 15, STEP_VALUES = 3, MOST_SPIKES = 2, MOST_REPEATS_THAT_NARROW = 4 };

/* The median distance of a standard normal value from 0. */
static const double normal_median_distance = 0.6745;

/* Builds of the same code differ by less than this, through alignment alone. */
static const double least_margin = 0.03;

/* How many of each kind of scatter a margin holds. Real timings have far longer tails than normal
 * ones; the score in docs/performance.md changes little if any of these is a quarter off. */
static const double own_sigmas = 5, pooled_sigmas = 3, spread_sigmas = 7, suite_sigmas = 5.5;
static const double error_sigmas = 2;

/* The spread of a few quiet series is too uncertain to widen a margin by. */
static const double negligible_spread = 0.005;

/* With little history, nothing tells how far two machines or two builds differ. */
static const double fallback_series_ratio = 1.3, fallback_suite_ratio = 1.5;
static const double fallback_error_sigmas = 7, fallback_spread = 0.05;

/* The level of a series. The two ends differ when the latest value has left the level: that is
 * either a spike or the start of a step, so a commit may match either. */
struct level {
    double low, high;
};

/* What the history of a series, or of the machine factor, says. */
struct expectation {
    struct level level;
    double scatter, margin;
};

/* What one run of the commit did to all its series. */
struct run_shift {
    double factor; /* against the suite's level; NaN with too few series */
    double spread; /* the scatter of the series around the factor */
    bool is_even;  /* the factor is that of the whole suite, not of half of it */
};

struct judge {
    struct kg_testbed_times *testbed;
    struct kg_arena *arena;
    double *factors;      /* by base run; 0 where there were too few series */
    size_t known_factors; /* how many the suite's expectation is from */
    double worst_spread;
    struct expectation *expectations, suite;
    double suite_level;
    struct run_shift repeats[KG_MAX_REPEATS];
    size_t repeat_count;
    enum kg_verdict suite_verdict;
};

/* A noise figure with no count of samples is taken to be of this many. Past the second number, more
 * samples in one process say no more about the next process. */
enum { USUAL_SAMPLES = 5, MOST_TELLING_SAMPLES = 10 };

double kg_time_judge_error(double noise_percent, int64_t samples)
{
    samples = samples < 1 ? USUAL_SAMPLES : samples;
    samples = samples > MOST_TELLING_SAMPLES ? MOST_TELLING_SAMPLES : samples;
    return isnan(noise_percent) ? 0 : noise_percent / 100 / sqrt((double)samples);
}

static double median_of(const double *values, size_t count)
{
    double copy[KG_JUDGED_HISTORY];
    return kg_statistics_median(memcpy(copy, values, count * sizeof *values), count);
}

/* Unlike fmin and fmax, these compile to one instruction. */
static double lesser(double a, double b)
{
    return a < b ? a : b;
}

static double greater(double a, double b)
{
    return a > b ? a : b;
}

static double median_of_three(double a, double b, double c)
{
    return greater(lesser(a, b), lesser(greater(a, b), c));
}

/* Gives a value less the median of the five around it, which a step does not disturb. */
static double residual_at(const double *values, size_t count, size_t index)
{
    const double *five = values + (index < 2 ? 0 : index + 2 >= count ? count - 5 : index - 2);

    return values[index] -
           median_of_three(greater(lesser(five[0], five[1]), lesser(five[2], five[3])),
                           lesser(greater(five[0], five[1]), greater(five[2], five[3])), five[4]);
}

/* Gives the root mean square of the residuals. A spike or two must not hide changes for weeks, so
 * the largest are drawn in to the next; and a short history is trusted less. */
static double scatter_of(const double *values, size_t count)
{
    double largest[MOST_SPIKES + 1] = { 0 }, sum = 0;
    size_t spikes = count / 10 < MOST_SPIKES ? count / 10 : MOST_SPIKES;

    for (size_t i = 0; i < count; i++) {
        double residual = residual_at(values, count, i), square = residual * residual;
        for (size_t rank = 0; rank <= spikes; rank++) {
            double displaced = lesser(largest[rank], square);
            largest[rank] = greater(largest[rank], square);
            square = displaced;
        }
        sum += square;
    }
    sum += (double)(spikes + 1) * largest[spikes];
    return sqrt(sum / (double)count) * (1 + 6 / (double)count);
}

static struct level level_of(const double *values, size_t count, double margin)
{
    size_t recent = count < LEVEL_VALUES ? count : LEVEL_VALUES;
    double level = median_of(values + count - recent, recent), latest = values[count - 1];
    double step = greater(margin, least_margin) / 2;
    size_t above = 0, below = 0;

    for (size_t i = count - STEP_VALUES; i < count; i++) {
        above += values[i] > level + step;
        below += values[i] < level - step;
    }
    if (above == STEP_VALUES || below == STEP_VALUES)
        level = median_of(values + count - STEP_VALUES, STEP_VALUES);
    if (fabs(latest - level) <= step)
        return (struct level){ level, level };
    return (struct level){ lesser(level, latest), greater(level, latest) };
}

static double nearest(struct level level, double value)
{
    return value > (level.low + level.high) / 2 ? level.high : level.low;
}

static bool is_fallback(size_t count)
{
    return count < KG_FEWEST_FOR_SCATTER;
}

/* Gives a series' history with the machine taken out. */
static void adjust(const struct judge *judge, const struct kg_series_times *series, double *values)
{
    for (size_t i = 0; i < series->count; i++)
        values[i] = series->history[i].log_seconds - judge->factors[series->history[i].base_run];
}

/* Takes finite shifts, and overwrites them. */
static double spread_of(double *shifts, size_t count, double factor)
{
    for (size_t i = 0; i < count; i++)
        shifts[i] = fabs(shifts[i] - factor);
    return kg_statistics_median(shifts, count) / normal_median_distance;
}

/* Numbers that are filed by base run, with room for one from each value of each history. */
struct columns {
    double **starts;
    size_t *counts;
};

static struct columns columns_new(const struct judge *judge)
{
    const struct kg_testbed_times *testbed = judge->testbed;
    struct columns columns = { kg_arena_alloc(judge->arena, testbed->base_runs, sizeof(double *)),
                               kg_arena_alloc(judge->arena, testbed->base_runs, sizeof(size_t)) };

    for (size_t i = 0; i < testbed->count; i++) {
        for (size_t j = 0; j < testbed->items[i].count; j++)
            columns.counts[testbed->items[i].history[j].base_run]++;
    }
    for (size_t i = 0; i < testbed->base_runs; i++) {
        columns.starts[i] = kg_arena_alloc(judge->arena, columns.counts[i], sizeof(double));
        columns.counts[i] = 0;
    }
    return columns;
}

static void columns_add(struct columns *columns, uint32_t base_run, double value)
{
    columns->starts[base_run][columns->counts[base_run]++] = value;
}

static void learn_suite(struct judge *judge, const double *factors, size_t count)
{
    struct expectation *suite = &judge->suite;
    double latest = count ? factors[count - 1] : 0;

    judge->known_factors = count;
    if (is_fallback(count)) {
        *suite = (struct expectation){ { latest, latest }, .margin = log(fallback_suite_ratio) };
        return;
    }
    suite->margin = suite_sigmas * scatter_of(factors, count);
    suite->level = level_of(factors, count, suite->margin);
}

static void learn_factors(struct judge *judge, struct columns *shifts)
{
    const struct kg_testbed_times *testbed = judge->testbed;
    KG_VECTOR(double) known = { 0 };
    double values[KG_JUDGED_HISTORY];

    for (const struct kg_series_times *series = testbed->items;
         series < testbed->items + testbed->count; series++) {
        adjust(judge, series, values);
        double usual = median_of(values, series->count);
        for (size_t i = 0; i < series->count; i++)
            columns_add(shifts, series->history[i].base_run, values[i] - usual);
    }
    for (size_t i = 0; i < testbed->base_runs; i++) {
        double factor = kg_machine_factor(shifts->starts[i], shifts->counts[i]);
        shifts->counts[i] = 0;
        if (isnan(factor))
            continue;
        judge->factors[i] = factor;
        KG_PUSH(judge->arena, &known, factor);
    }
    size_t older = known.count > KG_JUDGED_HISTORY ? known.count - KG_JUDGED_HISTORY : 0;
    learn_suite(judge, older ? known.items + older : known.items, known.count - older);
}

/* Gives the median scatter. What disturbs one series can strike any, so each margin holds that
 * as well as its own. */
static double learn_scatters(struct judge *judge, struct columns *residuals)
{
    KG_VECTOR(double) scatters = { 0 };
    double values[KG_JUDGED_HISTORY];

    for (size_t i = 0; i < judge->testbed->count; i++) {
        const struct kg_series_times *series = &judge->testbed->items[i];
        if (is_fallback(series->count))
            continue;
        adjust(judge, series, values);
        judge->expectations[i].scatter = scatter_of(values, series->count);
        KG_PUSH(judge->arena, &scatters, judge->expectations[i].scatter);
        for (size_t j = 0; j < series->count; j++)
            columns_add(residuals, series->history[j].base_run,
                        residual_at(values, series->count, j));
    }
    judge->worst_spread = is_fallback(judge->known_factors) ? fallback_spread : 0;
    for (size_t i = 0; i < judge->testbed->base_runs; i++) {
        if (residuals->counts[i] >= KG_FEWEST_FOR_MACHINE)
            judge->worst_spread = greater(judge->worst_spread,
                                          spread_of(residuals->starts[i], residuals->counts[i], 0));
    }
    return kg_statistics_median(scatters.items, scatters.count);
}

static double noise_margin(const struct kg_series_times *series)
{
    return fallback_error_sigmas * hypot(series->base_error, series->own_error);
}

static struct expectation fallback_expectation(const struct judge *judge,
                                               const struct kg_series_times *series, double latest)
{
    double ratio = judge->known_factors ? fallback_series_ratio : fallback_suite_ratio;

    return (struct expectation){ { latest, latest },
                                 .margin = greater(log(ratio), noise_margin(series)) };
}

static int descending(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a < b) - (a > b);
}

/* Among thousands of series, some rare spike comes in most runs. So the margins grow until no more
 * than one in eight of the base's own runs had a spike beyond them. */
static void widen_for_spikes(struct judge *judge, double *worst_spikes)
{
    size_t count = judge->testbed->base_runs;

    kg_arena_sort(worst_spikes, count, sizeof *worst_spikes, descending);
    double scale = count ? worst_spikes[count / 8] : 0;
    for (size_t i = 0; i < judge->testbed->count && scale > 1; i++) {
        if (!is_fallback(judge->testbed->items[i].count))
            judge->expectations[i].margin =
                scale * greater(judge->expectations[i].margin, least_margin);
    }
}

static void learn_expectations(struct judge *judge, double pooled_scatter)
{
    double *worst_spikes = kg_arena_alloc(judge->arena, judge->testbed->base_runs, sizeof(double));
    double values[KG_JUDGED_HISTORY];

    for (size_t i = 0; i < judge->testbed->count; i++) {
        const struct kg_series_times *series = &judge->testbed->items[i];
        struct expectation *expectation = &judge->expectations[i];
        adjust(judge, series, values);
        if (is_fallback(series->count)) {
            *expectation = fallback_expectation(judge, series,
                                                series->count ? values[series->count - 1] : NAN);
            continue;
        }
        expectation->margin =
            hypot(own_sigmas * expectation->scatter, pooled_sigmas * pooled_scatter);
        expectation->level = level_of(values, series->count, expectation->margin);
        double per_margin = 1 / greater(expectation->margin, least_margin);
        for (size_t j = 0; j < series->count; j++) {
            double *worst = &worst_spikes[series->history[j].base_run];
            *worst = greater(*worst, residual_at(values, series->count, j) * per_margin);
        }
    }
    widen_for_spikes(judge, worst_spikes);
}

static struct run_shift run_shift_of(const struct judge *judge, size_t repeat)
{
    const struct kg_testbed_times *testbed = judge->testbed;
    double *shifts = kg_arena_alloc(judge->arena, testbed->count, sizeof *shifts);
    size_t count = 0;

    for (size_t i = 0; i < testbed->count; i++) {
        if (testbed->items[i].count == 0 || (int64_t)repeat >= testbed->items[i].timed.runs)
            continue;
        struct level level = judge->expectations[i].level;
        double time = log(testbed->items[i].repeats[repeat]);
        shifts[count++] = time - nearest(level, time - judge->suite.level.low);
    }
    double *copy = kg_arena_copy(judge->arena, shifts, count * sizeof *shifts);
    struct run_shift run = { .factor = kg_machine_factor(copy, count) };
    if (isnan(run.factor) || judge->known_factors == 0)
        return (struct run_shift){ .factor = NAN };

    double level = nearest(judge->suite.level, run.factor);
    size_t along = 0;
    for (size_t i = 0; i < count; i++)
        along += kg_machine_explains(shifts[i] - level, run.factor - level);
    run.is_even = 4 * along >= 3 * count;
    /* More spread than the base has ever shown is put down to the commit. */
    double spread = lesser(spread_of(shifts, count, run.factor), judge->worst_spread);
    run.spread = greater(spread - negligible_spread, 0);
    return run;
}

/* Gives the repeat that has the lower or the upper median. To be slower, most repeats must be. */
static size_t middle_repeat(const double *values, size_t count, bool upper)
{
    size_t wanted = upper ? count / 2 : (count - 1) / 2;

    for (size_t i = 0; i < count; i++) {
        size_t rank = 0;
        for (size_t j = 0; j < count; j++)
            rank += values[j] < values[i] || (values[j] == values[i] && j < i);
        if (rank == wanted)
            return i;
    }
    return 0;
}

/* Repeats average out the commit's scatter, but they tell nothing more about the base's. */
static double narrowed(double margin, size_t repeats, size_t history)
{
    if (!is_fallback(history))
        margin /= sqrt(lesser((double)repeats, MOST_REPEATS_THAT_NARROW));
    return greater(margin, least_margin);
}

static struct kg_timed_suite judge_suite(struct judge *judge)
{
    struct kg_timed_suite suite = { .factor = NAN, .judgement.verdict = KG_VERDICT_SAME };
    struct level level = judge->suite.level;
    double factors[KG_MAX_REPEATS];
    size_t count = 0;

    /* A later repeat has no more series than an earlier one. */
    for (; count < judge->repeat_count && !isnan(judge->repeats[count].factor); count++)
        factors[count] = judge->repeats[count].factor;
    judge->suite_level = level.low;
    if (count == 0)
        return suite;
    const struct run_shift *lower = &judge->repeats[middle_repeat(factors, count, false)],
                           *upper = &judge->repeats[middle_repeat(factors, count, true)];
    double margin = narrowed(judge->suite.margin, count, judge->known_factors);
    bool is_faster = upper->factor < level.low - margin && upper->is_even;
    double factor = is_faster ? upper->factor : lower->factor;

    judge->suite_level = nearest(level, factor);
    suite.factor = exp(factor - judge->suite_level);
    suite.judgement = (struct kg_judgement){
        .verdict = is_faster                                        ? KG_VERDICT_FASTER
                   : factor > level.high + margin && lower->is_even ? KG_VERDICT_SLOWER
                                                                    : KG_VERDICT_SAME,
        .limit = exp(level.high + margin - judge->suite_level),
        .history = (int64_t)judge->known_factors,
        .fallback = is_fallback(judge->known_factors),
    };
    return suite;
}

/* Gives how far the whole of one repeat moved from the base's level, or 0 if that is not known. */
static double common_shift(const struct judge *judge, size_t repeat)
{
    return isnan(judge->repeats[repeat].factor)
               ? 0
               : judge->repeats[repeat].factor - judge->suite_level;
}

/* Gives the part of that which is put down to the machine, at most what it has been seen to do. */
static double machine_shift(const struct judge *judge, size_t repeat)
{
    struct level level = judge->suite.level;
    double reach = judge->suite.margin;

    if (judge->suite_verdict != KG_VERDICT_SAME)
        return 0;
    return median_of_three(level.low - reach - judge->suite_level, common_shift(judge, repeat),
                           level.high + reach - judge->suite_level);
}

/* Series differ in how much they feel the machine, so a run that is far from the usual, or whose
 * series are widely spread, proves less. */
static double margin_in(const struct judge *judge, size_t index, size_t repeat)
{
    const struct kg_series_times *series = &judge->testbed->items[index];
    double of_run =
        hypot(spread_sigmas * judge->repeats[repeat].spread, machine_shift(judge, repeat));
    double margin =
        greater(hypot(judge->expectations[index].margin, of_run), error_sigmas * series->own_error);

    return narrowed(margin, (size_t)series->timed.runs, series->count);
}

static void judge_series(const struct judge *judge, size_t index)
{
    struct kg_series_times *series = &judge->testbed->items[index];
    struct kg_timed_series *timed = &series->timed;
    struct level level = judge->expectations[index].level;
    double times[KG_MAX_REPEATS] = { 0 }, adjusted[KG_MAX_REPEATS] = { 0 };
    size_t count = (size_t)timed->runs;

    for (size_t repeat = 0; repeat < count; repeat++) {
        times[repeat] = log(series->repeats[repeat]) - judge->suite_level;
        adjusted[repeat] = times[repeat] - machine_shift(judge, repeat);
    }
    size_t lower = middle_repeat(adjusted, count, false),
           upper = middle_repeat(adjusted, count, true);
    double margin = margin_in(judge, index, lower);
    /* However fast the machine was, what takes no longer than before is not slower. */
    double slow = level.high + greater(machine_shift(judge, lower) + margin, least_margin);
    /* With little history, the machine and the other series excuse no more than this. */
    if (is_fallback(series->count))
        slow = lesser(slow, level.high + greater(log(fallback_suite_ratio), noise_margin(series)));
    double fast = level.low + lesser(machine_shift(judge, upper) - margin_in(judge, index, upper),
                                     -least_margin);
    enum kg_verdict verdict = series->count == 0    ? KG_VERDICT_NEW
                              : times[lower] > slow ? KG_VERDICT_SLOWER
                              : times[upper] < fast ? KG_VERDICT_FASTER
                                                    : KG_VERDICT_SAME;
    size_t shown = verdict == KG_VERDICT_FASTER ? upper : lower;
    double before = nearest(level, adjusted[shown]);

    timed->before = exp(before + judge->suite_level);
    timed->after = series->repeats[shown];
    timed->judgement = (struct kg_judgement){ verdict, exp(slow - before), (int64_t)series->count,
                                              series->count && is_fallback(series->count) };
    series->has_own_finding =
        verdict == KG_VERDICT_SLOWER && (judge->suite_verdict != KG_VERDICT_SLOWER ||
                                         times[lower] > slow + common_shift(judge, lower));
}

struct kg_timed_suite kg_time_judge(struct kg_testbed_times *testbed, struct kg_arena *scratch)
{
    struct judge judge = {
        testbed, scratch, .factors = kg_arena_alloc(scratch, testbed->base_runs, sizeof(double)),
        .expectations = kg_arena_alloc(scratch, testbed->count, sizeof(struct expectation))
    };
    struct columns columns = columns_new(&judge);

    learn_factors(&judge, &columns);
    learn_expectations(&judge, learn_scatters(&judge, &columns));
    for (size_t i = 0; i < testbed->count; i++) {
        for (; (int64_t)judge.repeat_count < testbed->items[i].timed.runs; judge.repeat_count++)
            judge.repeats[judge.repeat_count] = run_shift_of(&judge, judge.repeat_count);
    }
    struct kg_timed_suite suite = judge_suite(&judge);
    judge.suite_verdict = suite.judgement.verdict;
    for (size_t i = 0; i < testbed->count; i++)
        judge_series(&judge, i);
    return suite;
}
