#include "tests/unit/support.h"
#include "validators/base/clock.h"
#include "validators/base/map.h"
#include "validators/base/path.h"
#include "validators/base/text.h"
#include "validators/report/markup.h"

START_TEST(times_are_read_in_every_documented_form)
{
    const char *same[] = { "2026-03-01",
                           "20260301",
                           "20260301T013000+0130",
                           "1772323200",
                           "2026-03-01T00:00:00Z",
                           "2026-03-01t01:30:00.25+01:30",
                           "2026-02-28 19:00:00-0500" };
    const char *bad[] = { "",   "2026-02-30", "20260230", "20261301", "2026-03-01T", "2026-03-01x",
                          "-5", "1969-12-31" };
    int64_t seconds;

    for (size_t i = 0; i < KG_COUNT(same); i++) {
        ck_assert_msg(kg_clock_parse(same[i], &seconds), "%s", same[i]);
        ck_assert_str_eq(kg_clock_format(test_arena, seconds), "2026-03-01T00:00:00Z");
    }
    for (size_t i = 0; i < KG_COUNT(bad); i++)
        ck_assert_msg(!kg_clock_parse(bad[i], &seconds), "%s", bad[i]);
}
END_TEST

START_TEST(a_look_alike_prefix_is_not_below_a_folder)
{
    ck_assert_str_eq(kg_path_below("/srv/a", "/srv/a/b"), "b");
    ck_assert_str_eq(kg_path_below("/srv/a", "/srv/a"), ".");
    ck_assert_str_eq(kg_path_below("/", "/srv"), "srv");
    ck_assert_ptr_null(kg_path_below("/srv/a", "/srv/ab"));
    ck_assert_str_eq(kg_path_normalise(test_arena, "./a//b/./"), "a/b");
    ck_assert(kg_path_stays_below("a/..b") && !kg_path_stays_below("a/../b"));
}
END_TEST

START_TEST(foreign_text_stays_text)
{
    struct kg_buffer html = { 0 };

    ck_assert_str_eq(kg_text_sanitise(test_arena, "\xc3\xa9\xe9\0\n", 5), "\xc3\xa9\\xe9\\x00\n");
    ck_assert_str_eq(kg_text_printable(test_arena, "a\033[0m\xc2\x9b"), "a\\x1b[0m\\u009b");
    kg_markup(&html, "<b title=\"%s\">%zu %.1f%%</b>", "<'\"&\x01\xff", (size_t)3, 0.25);
    ck_assert_str_eq(kg_buffer_finish(&html, test_arena),
                     "<b title=\"&lt;&#39;&quot;&amp;\\x01\\xff\">3 0.2%</b>");
}
END_TEST

START_TEST(a_map_keeps_its_keys_as_it_grows)
{
    struct kg_map map = { 0 };

    for (int pass = 0; pass < 2; pass++) {
        for (int i = 0; i < 5000; i++)
            ck_assert(kg_map_add(&map, test_arena, kg_arena_printf(test_arena, "%d", i)) == !pass);
    }
    ck_assert_ptr_null(kg_map_get(&map, ""));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, times_are_read_in_every_documented_form);
    tcase_add_test(tests, a_look_alike_prefix_is_not_below_a_folder);
    tcase_add_test(tests, foreign_text_stays_text);
    tcase_add_test(tests, a_map_keeps_its_keys_as_it_grows);
}
