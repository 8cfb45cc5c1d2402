#include <string.h>

#include "tests/unit/support.h"
#include "validators/base/buffer.h"
#include "validators/formats/regex/regex.h"

static struct kg_error err;

static struct kg_regex_text repeated(const char *piece, size_t times, const char *last)
{
    struct kg_buffer text = { 0 };

    for (size_t i = 0; i < times; i++)
        kg_buffer_puts(&text, piece);
    kg_buffer_puts(&text, last);
    size_t length = text.length;
    return kg_regex_text_of(test_arena, kg_buffer_finish(&text, test_arena), length);
}

/* Goes through every match. */
static enum kg_regex_outcome outcome_of(const char *pattern, struct kg_regex_text text)
{
    struct kg_regex *regex = kg_regex_new(pattern, strlen(pattern), &err);
    struct kg_regex_search search = { .regex = regex, .text = text };
    enum kg_regex_outcome outcome;
    bool matched = false;

    ck_assert_msg(regex, "%s: %s", pattern, err.message);
    while ((outcome = kg_regex_next(&search)) == KG_REGEX_MATCH)
        matched = true;
    ck_assert_int_eq(kg_regex_next(&search), outcome);
    kg_regex_search_free(&search);
    kg_regex_free(regex);
    return outcome == KG_REGEX_NO_MATCH && matched ? KG_REGEX_MATCH : outcome;
}

static const struct {
    const char *pattern, *text;
    bool matches;
} dialect[] = {
    { "a\\Z", "a\n", false },
    { "a$", "a\n", true },
    { "^a{,2}$", "aa", true },
    { "^[\\u00e9]\\U0001F600\\N{EM DASH}$", "é😀—", true },
    { "\\v", "\n", false },
    { "\\\\Z", "\\Z", true },
    { "^.$", "\r", true },
    { "\\bV\\d", "éV1", false },
    { "(?a)\\bV\\d", "éV1", true },
    { "^\\p{Letter}[[:digit:]]$", "π1", true },
    { "^[.a.]$", ".", true },
    { "(?x) a + # [ (\n b", "aab", true },
    { "ab",
      "a\xff"
      "b",
      true },
};

START_TEST(patterns_read_as_in_python)
{
    ck_assert_int_eq(outcome_of(dialect[_i].pattern, repeated("", 0, dialect[_i].text)),
                     dialect[_i].matches ? KG_REGEX_MATCH : KG_REGEX_NO_MATCH);
}
END_TEST

static const char *const faulty[] = { "Zebra(",    "[Zebra",    "(?Zebra)",      "\\N{Zebra}",
                                      "Zebra\\",   "\\p{Zebra", "Zebra**",       "(?P=Zebra)",
                                      "Zebra(?R)", "Zebra\\u1", "(*ACCEPT)Zebra" };

START_TEST(a_compile_error_does_not_quote_the_pattern)
{
    ck_assert_ptr_null(kg_regex_new(faulty[_i], strlen(faulty[_i]), &err));
    ck_assert(err.message[0] && !strstr(err.message, "Zeb"));
}
END_TEST

static const struct {
    const char *pattern, *piece;
    size_t times;
} runaways[] = {
    { "^(a+)+$", "a", 50 },
    { "(a|a){40}$", "a", 90 },
    { "(a+)+$", "aaaaaaaaaaaaaaaaaa ", 10000 }, /* no one start is costly */
    { "(?:\\w+ )+\\d", "word ", 100000 },
    { "a(?=[a-z]*!)", "a", 200000 }, /* no one match is costly */
    { "^(?:a(?=a*+))*$", "a", 200000 },
    { "^(a*)a*?\\1$", "a", 200000 },
};

START_TEST(a_runaway_search_gives_up)
{
    struct kg_regex_text text = repeated(runaways[_i].piece, runaways[_i].times, "!");
    ck_assert_int_eq(outcome_of(runaways[_i].pattern, text), KG_REGEX_GAVE_UP);
}
END_TEST

START_TEST(a_long_text_is_no_reason_to_give_up)
{
    struct kg_regex_text text = repeated("abc", 700000, "");

    ck_assert_int_eq(outcome_of("^(a|bc)*$", text), KG_REGEX_MATCH);
    ck_assert_int_eq(outcome_of(".*ac", text), KG_REGEX_NO_MATCH);
    ck_assert_int_eq(outcome_of("\\w+\\d", text), KG_REGEX_NO_MATCH);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_set_timeout(tests, 60);
    tcase_add_loop_test(tests, patterns_read_as_in_python, 0, KG_COUNT(dialect));
    tcase_add_loop_test(tests, a_compile_error_does_not_quote_the_pattern, 0, KG_COUNT(faulty));
    tcase_add_loop_test(tests, a_runaway_search_gives_up, 0, KG_COUNT(runaways));
    tcase_add_test(tests, a_long_text_is_no_reason_to_give_up);
}
