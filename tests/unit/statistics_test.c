#include <math.h>
#include <stdlib.h>

#include "tests/unit/support.h"
#include "validators/base/statistics.h"

START_TEST(order_statistics_are_those_of_the_sorted_values)
{
    unsigned short seed[3] = { 1, 2, 3 };
    double sorted[200], shuffled[200];

    for (size_t count = 1; count <= KG_COUNT(sorted); count++) {
        for (size_t i = 0; i < count; i++) {
            size_t other = (size_t)nrand48(seed) % (i + 1);
            shuffled[i] = sorted[i] = i ? sorted[i - 1] + (erand48(seed) < 0.5) : -20;
            shuffled[i] = shuffled[other];
            shuffled[other] = sorted[i];
        }
        struct kg_spread spread = kg_statistics_spread(shuffled, count);
        ck_assert_double_eq(spread.min, sorted[0]);
        ck_assert_double_eq(spread.median, (sorted[(count - 1) / 2] + sorted[count / 2]) / 2);
        ck_assert_double_eq(spread.p95, sorted[count - 1 - count / 20]);
        ck_assert_double_eq(spread.max, sorted[count - 1]);
    }
}
END_TEST

START_TEST(too_few_values_give_nan_and_huge_ones_do_not_overflow)
{
    double huge[] = { 1e308, 1e308 }, sample[] = { 1, 2, 3 };

    ck_assert_double_nan(kg_statistics_spread(huge, 0).median);
    ck_assert_double_nan(kg_statistics_deviation(huge, 1));
    ck_assert_double_eq(kg_statistics_median(huge, 2), 1e308);
    ck_assert_double_eq(kg_statistics_deviation(sample, 3), 1);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, order_statistics_are_those_of_the_sorted_values);
    tcase_add_test(tests, too_few_values_give_nan_and_huge_ones_do_not_overflow);
}
