#include <math.h>
#include <stdlib.h>

#include "server/trends/private.h"
#include "tests/unit/support.h"

enum { LONGEST = 150 };

static double normal(unsigned short *seed)
{
    double radius = sqrt(-2 * log(1 - erand48(seed)));
    return radius * cos(2 * M_PI * erand48(seed));
}

static double squared_deviations(const double *values, size_t start, size_t end)
{
    double sum = 0, squares = 0;

    for (size_t i = start; i < end; i++) {
        sum += values[i];
        squares += values[i] * values[i];
    }
    return squares - sum * sum / (double)(end - start);
}

static double least_cost_of_any_split(const double *values, size_t count, double penalty)
{
    double least[LONGEST + 1] = { 0 };

    for (size_t end = 1; end <= count; end++) {
        least[end] = INFINITY;
        for (size_t start = 0; start + KG_SHORTEST_SEGMENT <= end; start++)
            least[end] =
                fmin(least[end], least[start] + squared_deviations(values, start, end) + penalty);
    }
    return least[count];
}

START_TEST(pruning_loses_no_better_split)
{
    unsigned short seed[3] = { 1, 2, 3 };

    for (int trial = 0; trial < 200; trial++) {
        size_t count = KG_SHORTEST_SEGMENT + (size_t)nrand48(seed) % (LONGEST - 2);
        double values[LONGEST], level = 0, penalty = 15 * erand48(seed), cost = 0;
        for (size_t i = 0; i < count; i++) {
            level += erand48(seed) < 0.05 ? 3 * normal(seed) : trial % 3 * 0.05;
            values[i] = trial % 2 ? level + normal(seed) : round(level + normal(seed) / 3);
        }
        struct kg_bounds bounds = kg_partition(values, count, penalty, test_arena);
        for (size_t i = 0; i + 1 < bounds.count; i++) {
            ck_assert_uint_ge(bounds.items[i + 1], bounds.items[i] + KG_SHORTEST_SEGMENT);
            cost += squared_deviations(values, bounds.items[i], bounds.items[i + 1]) + penalty;
        }
        ck_assert_double_eq_tol(cost, least_cost_of_any_split(values, count, penalty), 1e-6);
    }
}
END_TEST

/* `before` values around 100, then `after` values around 100 * factor, with that scatter. */
static struct kg_levels steps_of(size_t before, size_t after, double factor, double sigma)
{
    unsigned short seed[3] = { 4, 5, 6 };
    double values[LONGEST];

    for (size_t i = 0; i < before + after; i++)
        values[i] = 100 * (i < before ? 1 : factor) * exp(sigma * normal(seed));
    return kg_levels_find(values, before + after, test_arena);
}

START_TEST(a_step_is_found_where_it_begins)
{
    struct kg_levels steps = steps_of(60, 30, 1.2, 0.02);

    ck_assert_uint_eq(steps.count, 1);
    ck_assert_uint_eq(steps.items[0].index, 60);
    ck_assert_double_eq_tol(steps.items[0].before, 100, 1);
    ck_assert_double_eq_tol(steps.items[0].after, 120, 1.5);
    ck_assert(steps.items[0].alert);
}
END_TEST

START_TEST(a_spike_a_constant_and_a_short_series_have_no_step)
{
    ck_assert_uint_eq(steps_of(60, 1, 10, 0.02).count, 0);
    ck_assert_uint_eq(steps_of(60, 0, 1, 0).count, 0);
    ck_assert_uint_eq(steps_of(5, 4, 10, 0.02).count, 0);
}
END_TEST

START_TEST(a_tiny_or_early_step_is_shown_but_raises_no_alert)
{
    struct kg_levels tiny = steps_of(60, 60, 1.01, 0.001), early = steps_of(10, 9, 2, 0.02);

    ck_assert(tiny.count == 1 && !tiny.items[0].alert);
    ck_assert(early.count == 1 && !early.items[0].alert);
}
END_TEST

START_TEST(zeros_and_extremes_are_values_too)
{
    struct kg_levels steps = steps_of(60, 10, 0, 0.02);
    double extremes[40];

    ck_assert(steps.count == 1 && steps.items[0].index == 60 && steps.items[0].after == 0);
    for (size_t i = 0; i < KG_COUNT(extremes); i++)
        extremes[i] = i < 30 ? (double)(i % 2) * 1e-300 : 1e308;
    steps = kg_levels_find(extremes, KG_COUNT(extremes), test_arena);
    for (size_t i = 0; i < steps.count; i++)
        ck_assert(steps.items[i].index < KG_COUNT(extremes) && isfinite(steps.items[i].after));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, pruning_loses_no_better_split);
    tcase_add_test(tests, a_step_is_found_where_it_begins);
    tcase_add_test(tests, a_spike_a_constant_and_a_short_series_have_no_step);
    tcase_add_test(tests, a_tiny_or_early_step_is_shown_but_raises_no_alert);
    tcase_add_test(tests, zeros_and_extremes_are_values_too);
}
