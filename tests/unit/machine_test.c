#include <math.h>

#include "tests/unit/support.h"
#include "validators/engine/compare/machine_factor.h"

START_TEST(the_factor_is_what_most_series_did)
{
    double shifts[] = { 0.11, NAN, 1.2, 0.09, 0.1, -INFINITY, -0.5 };

    ck_assert_double_eq(kg_machine_factor(shifts, KG_COUNT(shifts)), 0.1);
}
END_TEST

START_TEST(four_series_give_no_factor)
{
    double shifts[] = { 0.1, 0.1, NAN, 0.1, 0.1 };

    ck_assert_double_nan(kg_machine_factor(shifts, KG_COUNT(shifts)));
}
END_TEST

START_TEST(a_factor_explains_a_shift_of_its_own_direction_and_size)
{
    ck_assert(kg_machine_explains(0.1, 0.15) && kg_machine_explains(-0.2, -0.1));
    ck_assert(!kg_machine_explains(0.1, 0.3) && !kg_machine_explains(-0.2, 0.2));
    ck_assert(!kg_machine_explains(NAN, 0.1) && !kg_machine_explains(0, 0));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_factor_is_what_most_series_did);
    tcase_add_test(tests, four_series_give_no_factor);
    tcase_add_test(tests, a_factor_explains_a_shift_of_its_own_direction_and_size);
}
