/* Times, shifts and margins are all logarithms here, so a margin of 0.03 is about 3%. */
#include "server/trends/judge.h"

#include <math.h>
#include <string.h>

#include "server/trends/machine.h"
#include "validators/base/statistics.h"

enum { LEVEL_VALUES = 15, STEP_VALUES = 3, MOST_SPIKES = 2, MOST_TRIES_THAT_NARROW = 4 };

/* The median distance of a standard normal value from 0. */
static const double normal_median_distance = 0.6745;

/* Builds of the same code differ by less than this, through alignment alone. */
static const double least_margin = 0.03;

/* How many of each kind of scatter a margin holds. Real timings have far longer tails than normal
 * ones; the score in docs/performance.md changes little if any of these is a quarter off. */
static const double own_sigmas = 5, pooled_sigmas = 3, disorder_sigmas = 7, suite_sigmas = 5.5;
static const double error_sigmas = 2;

/* The disorder of a few quiet series is too uncertain to widen a margin by. */
static const double negligible_disorder = 0.005;

/* With little history, nothing tells how far two machines or two builds differ. */
static const double fallback_series_ratio = 1.3, fallback_suite_ratio = 1.5;
static const double fallback_error_sigmas = 7, fallback_disorder = 0.05;

/* Where a series stands. The two differ when the latest value has left the level: that is either a
 * spike or the start of a step, so a commit may match either. */
struct level {
    double low, high;
};

/* What the history of a series, or of the machine factor, says. */
struct habit {
    struct level level;
    double scatter, margin;
};

/* What one run of the commit did to all its series. */
struct weather {
    double factor;   /* against the suite's level; NaN with too few series */
    double disorder; /* the scatter of the series around the factor */
    bool is_even;    /* the factor is that of the whole suite, not of half of it */
};

struct court {
    struct kg_tracks *tracks;
    struct kg_arena *arena;
    double *factors;      /* by occasion; 0 where there were too few series */
    size_t known_factors; /* how many the suite's habit is from */
    double worst_disorder;
    struct habit *habits, suite;
    double suite_level;
    struct weather tries[KG_MAX_TRIES];
    size_t try_count;
    enum kg_pace suite_pace;
};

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

/* A value less the median of the five around it, which a step does not disturb. */
static double residual_at(const double *values, size_t count, size_t index)
{
    const double *five = values + (index < 2 ? 0 : index + 2 >= count ? count - 5 : index - 2);

    return values[index] -
           median_of_three(greater(lesser(five[0], five[1]), lesser(five[2], five[3])),
                           lesser(greater(five[0], five[1]), greater(five[2], five[3])), five[4]);
}

/* The root mean square of the residuals. A spike or two must not hide changes for weeks, so the
 * largest are drawn in to the next; and a short history is trusted less. */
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

/* A track's history with the machine taken out. */
static void adjust(const struct court *court, const struct kg_track *track, double *values)
{
    for (size_t i = 0; i < track->count; i++)
        values[i] = track->history[i].log_seconds - court->factors[track->history[i].occasion];
}

/* Takes finite shifts, and overwrites them. */
static double disorder_of(double *shifts, size_t count, double factor)
{
    for (size_t i = 0; i < count; i++)
        shifts[i] = fabs(shifts[i] - factor);
    return kg_statistics_median(shifts, count) / normal_median_distance;
}

/* Numbers that are filed by occasion, with room for one from each value of each history. */
struct columns {
    double **starts;
    size_t *counts;
};

static struct columns columns_new(const struct court *court)
{
    const struct kg_tracks *tracks = court->tracks;
    struct columns columns = { kg_arena_alloc(court->arena, tracks->occasions, sizeof(double *)),
                               kg_arena_alloc(court->arena, tracks->occasions, sizeof(size_t)) };

    for (size_t i = 0; i < tracks->count; i++) {
        for (size_t j = 0; j < tracks->items[i].count; j++)
            columns.counts[tracks->items[i].history[j].occasion]++;
    }
    for (size_t i = 0; i < tracks->occasions; i++) {
        columns.starts[i] = kg_arena_alloc(court->arena, columns.counts[i], sizeof(double));
        columns.counts[i] = 0;
    }
    return columns;
}

static void columns_add(struct columns *columns, uint32_t occasion, double value)
{
    columns->starts[occasion][columns->counts[occasion]++] = value;
}

static void learn_suite(struct court *court, const double *factors, size_t count)
{
    struct habit *suite = &court->suite;
    double latest = count ? factors[count - 1] : 0;

    court->known_factors = count;
    if (is_fallback(count)) {
        *suite = (struct habit){ { latest, latest }, .margin = log(fallback_suite_ratio) };
        return;
    }
    suite->margin = suite_sigmas * scatter_of(factors, count);
    suite->level = level_of(factors, count, suite->margin);
}

static void learn_factors(struct court *court, struct columns *shifts)
{
    const struct kg_tracks *tracks = court->tracks;
    KG_VECTOR(double) known = { 0 };
    double values[KG_JUDGED_HISTORY];

    for (const struct kg_track *track = tracks->items; track < tracks->items + tracks->count;
         track++) {
        adjust(court, track, values);
        double usual = median_of(values, track->count);
        for (size_t i = 0; i < track->count; i++)
            columns_add(shifts, track->history[i].occasion, values[i] - usual);
    }
    for (size_t i = 0; i < tracks->occasions; i++) {
        double factor = kg_machine_factor(shifts->starts[i], shifts->counts[i]);
        shifts->counts[i] = 0;
        if (isnan(factor))
            continue;
        court->factors[i] = factor;
        KG_PUSH(court->arena, &known, factor);
    }
    size_t older = known.count > KG_JUDGED_HISTORY ? known.count - KG_JUDGED_HISTORY : 0;
    learn_suite(court, older ? known.items + older : known.items, known.count - older);
}

/* Gives the median scatter. What disturbs one series can strike any, so each margin holds that
 * as well as its own. */
static double learn_scatters(struct court *court, struct columns *residuals)
{
    KG_VECTOR(double) scatters = { 0 };
    double values[KG_JUDGED_HISTORY];

    for (size_t i = 0; i < court->tracks->count; i++) {
        const struct kg_track *track = &court->tracks->items[i];
        if (is_fallback(track->count))
            continue;
        adjust(court, track, values);
        court->habits[i].scatter = scatter_of(values, track->count);
        KG_PUSH(court->arena, &scatters, court->habits[i].scatter);
        for (size_t j = 0; j < track->count; j++)
            columns_add(residuals, track->history[j].occasion,
                        residual_at(values, track->count, j));
    }
    court->worst_disorder = is_fallback(court->known_factors) ? fallback_disorder : 0;
    for (size_t i = 0; i < court->tracks->occasions; i++) {
        if (residuals->counts[i] >= KG_FEWEST_FOR_MACHINE)
            court->worst_disorder = greater(
                court->worst_disorder, disorder_of(residuals->starts[i], residuals->counts[i], 0));
    }
    return kg_statistics_median(scatters.items, scatters.count);
}

static struct habit fallback_habit(const struct court *court, const struct kg_track *track,
                                   double latest)
{
    double ratio = court->known_factors ? fallback_series_ratio : fallback_suite_ratio;
    double noise = fallback_error_sigmas * hypot(track->base_error, track->own_error);

    return (struct habit){ { latest, latest }, .margin = greater(log(ratio), noise) };
}

static int descending(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a < b) - (a > b);
}

/* Among thousands of series, some rare spike comes in most runs. So the margins grow until no more
 * than one in eight of the base's own runs had a spike beyond them. */
static void widen_for_spikes(struct court *court, double *worst_spikes)
{
    size_t count = court->tracks->occasions;

    kg_arena_sort(worst_spikes, count, sizeof *worst_spikes, descending);
    double scale = count ? worst_spikes[count / 8] : 0;
    for (size_t i = 0; i < court->tracks->count && scale > 1; i++) {
        if (!is_fallback(court->tracks->items[i].count))
            court->habits[i].margin = scale * greater(court->habits[i].margin, least_margin);
    }
}

static void learn_habits(struct court *court, double pooled_scatter)
{
    double *worst_spikes = kg_arena_alloc(court->arena, court->tracks->occasions, sizeof(double));
    double values[KG_JUDGED_HISTORY];

    for (size_t i = 0; i < court->tracks->count; i++) {
        const struct kg_track *track = &court->tracks->items[i];
        struct habit *habit = &court->habits[i];
        adjust(court, track, values);
        if (is_fallback(track->count)) {
            *habit = fallback_habit(court, track, track->count ? values[track->count - 1] : NAN);
            continue;
        }
        habit->margin = hypot(own_sigmas * habit->scatter, pooled_sigmas * pooled_scatter);
        habit->level = level_of(values, track->count, habit->margin);
        double per_margin = 1 / greater(habit->margin, least_margin);
        for (size_t j = 0; j < track->count; j++) {
            double *worst = &worst_spikes[track->history[j].occasion];
            *worst = greater(*worst, residual_at(values, track->count, j) * per_margin);
        }
    }
    widen_for_spikes(court, worst_spikes);
}

static struct weather weather_of(const struct court *court, size_t try)
{
    const struct kg_tracks *tracks = court->tracks;
    double *shifts = kg_arena_alloc(court->arena, tracks->count, sizeof *shifts);
    size_t count = 0;

    for (size_t i = 0; i < tracks->count; i++) {
        if (tracks->items[i].count == 0 || (int64_t)try >= tracks->items[i].timed.runs)
            continue;
        struct level level = court->habits[i].level;
        double time = log(tracks->items[i].tries[try]);
        shifts[count++] = time - nearest(level, time - court->suite.level.low);
    }
    double *copy = kg_arena_copy(court->arena, shifts, count * sizeof *shifts);
    struct weather weather = { .factor = kg_machine_factor(copy, count) };
    if (isnan(weather.factor) || court->known_factors == 0)
        return (struct weather){ .factor = NAN };

    double level = nearest(court->suite.level, weather.factor);
    size_t along = 0;
    for (size_t i = 0; i < count; i++)
        along += kg_machine_explains(shifts[i] - level, weather.factor - level);
    weather.is_even = 4 * along >= 3 * count;
    /* More disorder than the base has ever shown is the commit's own doing. */
    double disorder = lesser(disorder_of(shifts, count, weather.factor), court->worst_disorder);
    weather.disorder = greater(disorder - negligible_disorder, 0);
    return weather;
}

/* Which try has the lower or the upper median. To be slower, most tries must be. */
static size_t middle_try(const double *values, size_t count, bool upper)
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
static double narrowed(double margin, size_t tries, size_t history)
{
    if (!is_fallback(history))
        margin /= sqrt(lesser((double)tries, MOST_TRIES_THAT_NARROW));
    return greater(margin, least_margin);
}

static struct kg_timed_suite judge_suite(struct court *court)
{
    struct kg_timed_suite suite = { .factor = NAN, .ruling.pace = KG_PACE_SAME };
    struct level level = court->suite.level;
    double factors[KG_MAX_TRIES];
    size_t count = 0;

    /* A later try has no more series than an earlier one. */
    for (; count < court->try_count && !isnan(court->tries[count].factor); count++)
        factors[count] = court->tries[count].factor;
    court->suite_level = level.low;
    if (count == 0)
        return suite;
    const struct weather *lower = &court->tries[middle_try(factors, count, false)],
                         *upper = &court->tries[middle_try(factors, count, true)];
    double margin = narrowed(court->suite.margin, count, court->known_factors);
    bool is_faster = upper->factor < level.low - margin && upper->is_even;
    double factor = is_faster ? upper->factor : lower->factor;

    court->suite_level = nearest(level, factor);
    suite.factor = exp(factor - court->suite_level);
    suite.ruling = (struct kg_ruling){
        .pace = is_faster                                        ? KG_PACE_FASTER
                : factor > level.high + margin && lower->is_even ? KG_PACE_SLOWER
                                                                 : KG_PACE_SAME,
        .limit = exp(level.high + margin - court->suite_level),
        .history = (int64_t)court->known_factors,
        .fallback = is_fallback(court->known_factors),
    };
    return suite;
}

/* How far the whole of one try moved from the base's level; 0 if that is not known. */
static double common_shift(const struct court *court, size_t try)
{
    return isnan(court->tries[try].factor) ? 0 : court->tries[try].factor - court->suite_level;
}

/* The part of that which is put down to the machine: no more than it has been seen to do. */
static double machine_shift(const struct court *court, size_t try)
{
    struct level level = court->suite.level;
    double reach = court->suite.margin;

    if (court->suite_pace != KG_PACE_SAME)
        return 0;
    return median_of_three(level.low - reach - court->suite_level, common_shift(court, try),
                           level.high + reach - court->suite_level);
}

/* Series differ in how much they feel the machine, so a run that is far from the usual, or whose
 * series are in disorder, proves less. */
static double margin_in(const struct court *court, size_t index, size_t try)
{
    const struct kg_track *track = &court->tracks->items[index];
    double weather = hypot(disorder_sigmas * court->tries[try].disorder, machine_shift(court, try));
    double margin =
        greater(hypot(court->habits[index].margin, weather), error_sigmas * track->own_error);

    return narrowed(margin, (size_t)track->timed.runs, track->count);
}

static void judge_series(const struct court *court, size_t index)
{
    struct kg_track *track = &court->tracks->items[index];
    struct kg_timed_series *timed = &track->timed;
    struct level level = court->habits[index].level;
    double times[KG_MAX_TRIES] = { 0 }, adjusted[KG_MAX_TRIES] = { 0 };
    size_t count = (size_t)timed->runs;

    for (size_t try = 0; try < count; try++) {
        times[try] = log(track->tries[try]) - court->suite_level;
        adjusted[try] = times[try] - machine_shift(court, try);
    }
    size_t lower = middle_try(adjusted, count, false), upper = middle_try(adjusted, count, true);
    double margin = margin_in(court, index, lower);
    /* However fast the machine was, what takes no longer than before is not slower. */
    double slow = level.high + greater(machine_shift(court, lower) + margin, least_margin);
    double fast = level.low + lesser(machine_shift(court, upper) - margin_in(court, index, upper),
                                     -least_margin);
    enum kg_pace pace = track->count == 0     ? KG_PACE_NEW
                        : times[lower] > slow ? KG_PACE_SLOWER
                        : times[upper] < fast ? KG_PACE_FASTER
                                              : KG_PACE_SAME;
    size_t shown = pace == KG_PACE_FASTER ? upper : lower;
    double before = nearest(level, adjusted[shown]);

    timed->before = exp(before + court->suite_level);
    timed->after = track->tries[shown];
    timed->ruling = (struct kg_ruling){ pace, exp(slow - before), (int64_t)track->count,
                                        track->count && is_fallback(track->count) };
    track->stands_out =
        pace == KG_PACE_SLOWER &&
        (court->suite_pace != KG_PACE_SLOWER || times[lower] > slow + common_shift(court, lower));
}

struct kg_timed_suite kg_judge(struct kg_tracks *tracks, struct kg_arena *scratch)
{
    struct court court = { tracks, scratch,
                           .factors = kg_arena_alloc(scratch, tracks->occasions, sizeof(double)),
                           .habits = kg_arena_alloc(scratch, tracks->count, sizeof(struct habit)) };
    struct columns columns = columns_new(&court);

    learn_factors(&court, &columns);
    learn_habits(&court, learn_scatters(&court, &columns));
    for (size_t i = 0; i < tracks->count; i++) {
        for (; (int64_t)court.try_count < tracks->items[i].timed.runs; court.try_count++)
            court.tries[court.try_count] = weather_of(&court, court.try_count);
    }
    struct kg_timed_suite suite = judge_suite(&court);
    court.suite_pace = suite.ruling.pace;
    for (size_t i = 0; i < tracks->count; i++)
        judge_series(&court, i);
    return suite;
}
