#include "server/trends/private.h"

#include <math.h>
#include <string.h>

#include "validators/base/statistics.h"

enum { FEWEST_FOR_CHANGE = 10, MAX_REFITS = 20 };

/* The median and mean distance between two standard normal values. */
static const double normal_median_gap = 0.9539, normal_mean_gap = 1.1284;
static const double outlier_sigmas = 2.5, most_correlation = 0.95;
static const double alert_sigmas = 6;

struct sequence {
    struct kg_arena *arena;
    size_t count;
    const double *logs; /* the logarithms of the values, if all have one; else the values */
    double sigma;
    double *scratch;
};

static double clamp(double value, double lowest, double highest)
{
    return value < lowest ? lowest : value > highest ? highest : value;
}

static double median_of(const struct sequence *sequence, const double *values, size_t count)
{
    return kg_statistics_median(memcpy(sequence->scratch, values, count * sizeof *values), count);
}

const double *kg_levels_logs(const double *values, size_t count, struct kg_arena *arena)
{
    double *logarithms = kg_arena_alloc(arena, count, sizeof *logarithms);

    for (size_t i = 0; i < count; i++) {
        if (values[i] <= 0)
            return values;
        logarithms[i] = log(values[i]);
    }
    return logarithms;
}

/* It comes from the gaps between neighbours, which a few steps and outliers hardly move. */
double kg_levels_scatter(const double *logs, size_t count, struct kg_arena *arena)
{
    double *gaps = kg_arena_alloc(arena, --count, sizeof *gaps);

    for (size_t i = 0; i < count; i++)
        gaps[i] = fabs(logs[i + 1] - logs[i]);
    double sigma = kg_statistics_median(gaps, count) / normal_median_gap;
    /* A coarse clock makes most gaps zero. */
    return sigma > 0 ? sigma : 2 * kg_statistics_mean(gaps, count) / normal_mean_gap;
}

/* The median of the seven values around an index, or of the five at that end. */
static double local_level(const struct sequence *sequence, size_t index)
{
    size_t count = sequence->count;
    bool at_end = index < 3 || index + 3 >= count;
    size_t width = at_end ? 5 : 7, first = index < 3 ? 0 : at_end ? count - 5 : index - 3;
    const double *window = sequence->logs + first;
    double median = -INFINITY;

    /* It is the largest that has no more than half of the others below it. */
    for (size_t i = 0; i < width; i++) {
        size_t below = 0;
        for (size_t j = 0; j < width; j++)
            below += window[j] < window[i];
        double candidate = below <= width / 2 ? window[i] : -INFINITY;
        median = candidate > median ? candidate : median;
    }
    return median;
}

/* In sigmas from the median, with outliers drawn in towards their neighbours. */
static double *standardise(const struct sequence *sequence)
{
    double *scores = kg_arena_alloc(sequence->arena, sequence->count, sizeof *scores);
    double centre = median_of(sequence, sequence->logs, sequence->count);
    double reach = outlier_sigmas * sequence->sigma;

    for (size_t i = 0; i < sequence->count; i++) {
        double local = local_level(sequence, i);
        scores[i] =
            (clamp(sequence->logs[i], local - reach, local + reach) - centre) / sequence->sigma;
    }
    return scores;
}

/* How much likelier a chance step is than among independent values of variance 1. */
static double inflation_of(const double *scores, const struct kg_bounds *bounds)
{
    size_t segments = bounds->count - 1, count = bounds->items[segments];
    double squares = 0, products = 0, previous = 0;

    for (size_t segment = 0; segment < segments; segment++) {
        size_t start = bounds->items[segment], end = bounds->items[segment + 1];
        double mean = kg_statistics_mean(scores + start, end - start);
        for (size_t i = start; i < end; i++) {
            double residual = scores[i] - mean;
            squares += residual * residual;
            products += residual * previous;
            previous = residual;
        }
    }
    if (squares == 0)
        return 1;
    double correlation = clamp(products / squares, 0, most_correlation);
    return fmax(1, squares / (double)(count - segments)) * (1 + correlation) / (1 - correlation);
}

static struct kg_bounds split(const struct sequence *sequence)
{
    const double *scores = standardise(sequence);
    double base = 3 * log((double)sequence->count), penalty = base;
    struct kg_bounds bounds = kg_partition(scores, sequence->count, penalty, sequence->arena);

    /* A higher penalty cannot add a step to none. */
    for (int refit = 0; refit < MAX_REFITS && bounds.count > 2; refit++) {
        double raised = base * inflation_of(scores, &bounds);
        if (!(raised > 1.0001 * penalty))
            break;
        penalty = raised;
        bounds = kg_partition(scores, sequence->count, penalty, sequence->arena);
    }
    return bounds;
}

/* Whether the step at bounds[1] is large and certain enough. Most of the new level's values must
 * come near its median, which for two good values and two bad ones lies between them. */
static bool deserves_alert(const struct sequence *sequence, const double *values,
                           const size_t *bounds)
{
    size_t earlier = bounds[1] - bounds[0], later = bounds[2] - bounds[1], along = 0;
    double before = median_of(sequence, values + bounds[0], earlier);
    double after = median_of(sequence, values + bounds[1], later);
    double old = median_of(sequence, sequence->logs + bounds[0], earlier);
    double shift = median_of(sequence, sequence->logs + bounds[1], later) - old;
    double weight = sqrt((double)earlier * (double)later / (double)(earlier + later));

    for (size_t i = bounds[1]; i < bounds[2]; i++)
        along += (sequence->logs[i] - old) / shift > 0.75;
    return sequence->count >= KG_FEWEST_FOR_ALERT && 2 * along > later &&
           fabs(after - before) >= KG_LEAST_PERCENT_FOR_ALERT / 100.0 * fabs(before) &&
           fabs(shift) / sequence->sigma * weight >= alert_sigmas;
}

/* Whether a value is an outlier from its neighbours, and lies at the level `own`. */
static bool was_limited_from(const struct sequence *sequence, size_t index, double own,
                             double other)
{
    double value = sequence->logs[index];

    return fabs(value - own) < fabs(value - other) / 2 &&
           fabs(value - local_level(sequence, index)) > outlier_sigmas * sequence->sigma;
}

static bool is_nearer(double value, double level, double other)
{
    return fabs(value - level) < fabs(value - other);
}

/* The split sees limited values, and makes no segment shorter than three. So it misplaces a step
 * that is short, or is interrupted by a stray value. This gives the first value that was measured
 * at the level that the split begins at bounds[1]. */
static size_t first_of_level(const struct sequence *sequence, const size_t *bounds)
{
    const double *logs = sequence->logs;
    double old = median_of(sequence, logs + bounds[0], bounds[1] - bounds[0]);
    double new = median_of(sequence, logs + bounds[1], bounds[2] - bounds[1]);
    size_t first = bounds[1], strays = 0;
    bool is_short = bounds[2] - bounds[1] == KG_SHORTEST_SEGMENT ||
                    sequence->count - bounds[1] < 2 * (size_t)KG_SHORTEST_SEGMENT;

    /* Values at the new level were limited to the old one if a stray value follows them. */
    for (size_t at = first; at > 0 && at >= bounds[0] && strays <= 1; at--) {
        if (at < bounds[1] && was_limited_from(sequence, at, new, old))
            first = at;
        else if (at < bounds[1] || is_nearer(logs[at], old, new))
            strays++;
    }
    /* A level that is short, or has only begun, is filled up with values from before it. */
    while (is_short && first + 2 < bounds[2] && is_nearer(logs[first], old, new))
        first++;
    return first;
}

struct kg_levels kg_levels_find(const double *values, size_t count, struct kg_arena *arena)
{
    struct kg_levels levels = { 0 };

    if (count < FEWEST_FOR_CHANGE)
        return levels;
    struct sequence sequence = { .arena = arena,
                                 .count = count,
                                 .logs = kg_levels_logs(values, count, arena),
                                 .scratch = kg_arena_alloc(arena, count, sizeof(double)) };
    sequence.sigma = kg_levels_scatter(sequence.logs, count, arena);
    if (sequence.sigma == 0)
        return levels;
    struct kg_bounds bounds = split(&sequence);
    for (size_t *at = bounds.items; at + 2 < bounds.items + bounds.count; at++) {
        struct kg_level level = { first_of_level(&sequence, at),
                                  .alert = deserves_alert(&sequence, values, at) };
        /* A level that this one leaves with under two values was only a part of its step. */
        if (levels.count && level.index < levels.items[levels.count - 1].index + 2)
            level.alert |= levels.items[--levels.count].alert;
        KG_PUSH(arena, &levels, level);
    }
    for (size_t i = 0; i < levels.count; i++) {
        struct kg_level *level = &levels.items[i];
        size_t start = i ? level[-1].index : 0;
        level->length = (i + 1 < levels.count ? level[1].index : count) - level->index;
        level->before = median_of(&sequence, values + start, level->index - start);
        level->after = median_of(&sequence, values + level->index, level->length);
    }
    return levels;
}
