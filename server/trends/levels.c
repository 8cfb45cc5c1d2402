#include "server/trends/private.h"

#include <math.h>
#include <string.h>

#include "validators/base/statistics.h"

enum { FEWEST_FOR_CHANGE = 10, MAX_REFITS = 20 };

/* The median and mean distance between two standard normal values. */
static const double normal_median_gap = 0.9539, normal_mean_gap = 1.1284;
static const double outlier_sigmas = 2.5, most_correlation = 0.95;
static const double alert_fraction = 0.02, alert_sigmas = 6;
/* Two levels are the same within this many standard errors. The error is that of at most 20 values,
 * since the other level may have no more. */
static const double same_level_sigmas = 4, same_level_values = 20;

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

static const double *logs_of(const double *values, size_t count, struct kg_arena *arena)
{
    double *logarithms = kg_arena_alloc(arena, count, sizeof *logarithms);

    for (size_t i = 0; i < count; i++) {
        if (values[i] <= 0)
            return values;
        logarithms[i] = log(values[i]);
    }
    return logarithms;
}

/* From the gaps between neighbours, which a few steps and outliers hardly move. */
static double sigma_of(const struct sequence *sequence)
{
    size_t count = sequence->count - 1;
    double *gaps = sequence->scratch;

    for (size_t i = 0; i < count; i++)
        gaps[i] = fabs(sequence->logs[i + 1] - sequence->logs[i]);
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

/* Gives the level from bounds[1] to bounds[2]. The one before it begins at bounds[0]. */
static struct kg_level level_at(const struct sequence *sequence, const double *values,
                                const size_t *bounds)
{
    size_t earlier = bounds[1] - bounds[0], later = bounds[2] - bounds[1];
    struct kg_level level = { .index = bounds[1],
                              .length = later,
                              .before = median_of(sequence, values + bounds[0], earlier),
                              .after = median_of(sequence, values + bounds[1], later) };
    double shift = median_of(sequence, sequence->logs + bounds[1], later) -
                   median_of(sequence, sequence->logs + bounds[0], earlier);
    double weight = sqrt((double)earlier * (double)later / (double)(earlier + later));

    level.alert = sequence->count >= KG_FEWEST_FOR_ALERT &&
                  fabs(level.after - level.before) >= alert_fraction * fabs(level.before) &&
                  fabs(shift) / sequence->sigma * weight >= alert_sigmas;
    double scatter = sequence->sigma * (sequence->logs == values ? 1 : level.after);
    level.tolerance =
        fmax(alert_fraction * fabs(level.after),
             same_level_sigmas * scatter / sqrt(fmin((double)later, same_level_values)));
    return level;
}

/* A large step shows after two values, and the split then adds one or two from before it to make up
 * a segment. Those are nearer the old level, so their runs are not the ones to blame. */
static void drop_padding(struct kg_level *last, const double *values)
{
    const double *level = values + last->index;
    size_t padding = last->length - 2;
    double after = level[padding] / 2 + level[padding + 1] / 2;

    if (padding > 2 || after == last->before)
        return;
    for (size_t i = 0; i < last->length; i++) {
        double progress = (level[i] - last->before) / (after - last->before);
        if ((progress < 0.5) != (i < padding))
            return;
    }
    last->index += padding;
    last->length -= padding;
    last->after = after;
}

struct kg_levels kg_levels_find(const double *values, size_t count, struct kg_arena *arena)
{
    struct kg_levels levels = { 0 };

    if (count < FEWEST_FOR_CHANGE)
        return levels;
    struct sequence sequence = { .arena = arena,
                                 .count = count,
                                 .logs = logs_of(values, count, arena),
                                 .scratch = kg_arena_alloc(arena, count, sizeof(double)) };
    sequence.sigma = sigma_of(&sequence);
    if (sequence.sigma == 0)
        return levels;
    struct kg_bounds bounds = split(&sequence);
    for (size_t i = 0; i + 2 < bounds.count; i++)
        KG_PUSH(arena, &levels, level_at(&sequence, values, bounds.items + i));
    if (levels.count)
        drop_padding(&levels.items[levels.count - 1], values);
    return levels;
}
