#include "validators/base/statistics.h"

#include <math.h>

#include "validators/base/arena.h"

/* Sums are long doubles, so that they neither overflow nor round a printed digit. */
static long double precise_mean(const double *values, size_t count)
{
    long double sum = 0;

    for (size_t i = 0; i < count; i++)
        sum += values[i];
    return count ? sum / count : NAN;
}

double kg_statistics_mean(const double *values, size_t count)
{
    return (double)precise_mean(values, count);
}

double kg_statistics_deviation(const double *values, size_t count)
{
    long double mean = precise_mean(values, count), squares = 0;

    for (size_t i = 0; i < count; i++)
        squares += (values[i] - mean) * (values[i] - mean);
    return count > 1 ? (double)sqrtl(squares / (count - 1)) : NAN;
}

static int ascending(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

/* Moves the values below the limit to the front, without a branch, and counts them. */
static size_t gather_below(double *values, size_t count, double limit)
{
    size_t below = 0;

    for (size_t i = 0; i < count; i++) {
        double value = values[i];
        values[i] = values[below];
        values[below] = value;
        below += value < limit;
    }
    return below;
}

/* The value that sorting would put at `rank`, with no larger one left before it. Change points
 * take thousands of medians a series, and this is several times quicker than qsort. */
static double select_rank(double *values, size_t count, size_t rank)
{
    enum { ROUNDS_BEFORE_SORTING = 48 }; /* only a contrived order needs so many */

    for (int round = 0; round < ROUNDS_BEFORE_SORTING && count > 1; round++) {
        double pivot = values[count / 2];
        size_t below = gather_below(values, count, pivot);
        if (rank < below) {
            count = below;
            continue;
        }
        if (below == 0)
            below = gather_below(values, count, nextafter(pivot, INFINITY));
        if (rank < below)
            return pivot;
        values += below;
        count -= below;
        rank -= below;
    }
    kg_arena_sort(values, count, sizeof *values, ascending);
    return values[rank];
}

double kg_statistics_median(double *values, size_t count)
{
    if (count == 0)
        return NAN;
    double upper = select_rank(values, count, count / 2), lower = values[0];
    if (count % 2)
        return upper;
    for (size_t i = 1; i < count / 2; i++)
        lower = values[i] > lower ? values[i] : lower;
    return lower / 2 + upper / 2;
}

struct kg_spread kg_statistics_spread(double *values, size_t count)
{
    if (count == 0)
        return (struct kg_spread){ NAN, NAN, NAN, NAN, NAN };
    struct kg_spread spread = { .mean = kg_statistics_mean(values, count) };
    spread.median = kg_statistics_median(values, count);
    spread.p95 = select_rank(values, count, (95 * count + 99) / 100 - 1);
    spread.min = spread.max = values[0];
    for (size_t i = 1; i < count; i++) {
        spread.min = values[i] < spread.min ? values[i] : spread.min;
        spread.max = values[i] > spread.max ? values[i] : spread.max;
    }
    return spread;
}
