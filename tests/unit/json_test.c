#include <math.h>
#include <string.h>

#include "tests/unit/support.h"
#include "validators/formats/json/json.h"
#include "validators/formats/number.h"

static struct kg_document document;
static struct kg_error err;

static const struct kg_node *load_bytes(const char *text, size_t length, bool skip_bom)
{
    struct kg_json_options options = { .skip_bom = skip_bom };
    return kg_json_load(text, length, options, test_arena, &document, &err) == KG_OK ? document.root
                                                                                     : NULL;
}

static const struct kg_node *load(const char *text)
{
    return load_bytes(text, strlen(text), false);
}

static const struct {
    const char *text, *cause;
    uint32_t line, column;
} faults[] = {
    { " \n", "empty", 1, 1 },
    { "\xef\xbb\xbf{}", "BOM", 1, 1 },
    { "\xff\xfe{", "UTF-16", 1, 1 },
    { "[1,\r\n 2,\r\n]", "trailing comma", 2, 3 },
    { "{\"a\": 1, }", "trailing comma", 1, 8 },
    { "[\"\xc3\xa9\", nan]", "`nan`, which must be spelt NaN", 1, 7 },
    { "[-inf]", "spelt -Infinity", 1, 2 },
    { "[True]", "spelt true", 1, 2 },
    { "{'a': 1}", "single quote", 1, 2 },
    { "{a: 1}", "word without quotes", 1, 2 },
    { "[1 // one\n]", "comment", 1, 4 },
    { "[1 2]", "expected ',' or ']', found a number", 1, 4 },
    { "{}\n{}", "second value", 2, 1 },
    { "\"caf\xe9 x\"", "0xe9, which is not UTF-8", 1, 5 },
    { "\"a\tb\"", "control character", 1, 3 },
    { "[\"a\n]", "line break", 1, 4 },
    { "\"C:\\Users\"", "unknown escape", 1, 4 },
    { "\"\\u12g4\"", "four hexadecimal", 1, 2 },
    { "007", "leading zero", 1, 1 },
    { "[1.]", "expected a digit", 1, 4 },
};

START_TEST(a_fault_is_named_and_located)
{
    ck_assert_ptr_null(load(faults[_i].text));
    ck_assert_msg(strstr(err.message, faults[_i].cause), "%s", err.message);
    ck_assert_uint_eq(err.line, faults[_i].line);
    ck_assert_uint_eq(err.column, faults[_i].column);
}
END_TEST

START_TEST(a_file_cut_anywhere_is_called_cut_short)
{
    const char text[] = "{\"a\\u00e9\\n\xc3\xa9\": [true, -1.5e+3, -Infinity, null], \"b\": {}}";

    ck_assert_ptr_nonnull(load(text));
    for (size_t length = 1; length < strlen(text); length++) {
        ck_assert_ptr_null(load_bytes(kg_arena_copy(test_arena, text, length), length, false));
        ck_assert_msg(strstr(err.message, "cut short"), "%zu: %s", length, err.message);
    }
}
END_TEST

START_TEST(wide_encodings_are_named_without_their_mark)
{
    ck_assert_ptr_null(load_bytes("{\0}\0", 4, true));
    ck_assert_ptr_nonnull(strstr(err.message, "UTF-16"));
    ck_assert_ptr_null(load_bytes("1\0\0\0", 4, true));
    ck_assert_ptr_nonnull(strstr(err.message, "UTF-32"));
}
END_TEST

START_TEST(a_skipped_mark_takes_no_column)
{
    ck_assert_uint_eq(load_bytes("\xef\xbb\xbf[]", 5, true)->column, 1);
}
END_TEST

START_TEST(the_last_of_repeated_keys_wins_and_is_noted)
{
    const struct kg_node *root = load("{\"a\": 1, \"b\": 2,\n \"\\u0061\": NaN}");

    ck_assert_uint_eq(root->size, 2);
    ck_assert(isnan(kg_number_double(kg_node_get(root, "a"))));
    ck_assert_uint_eq(document.duplicate_key->line, 2);
}
END_TEST

START_TEST(depth_and_digits_are_capped)
{
    char *text = kg_arena_alloc(test_arena, KG_MAX_INTEGER_DIGITS + 2, 1);

    for (size_t depth = KG_MAX_DEPTH; depth <= KG_MAX_DEPTH + 1; depth++) {
        memset(text, '[', depth);
        memset(text + depth, ']', depth);
        ck_assert_int_eq(load(text) != NULL, depth == KG_MAX_DEPTH);
    }
    memset(text, '9', KG_MAX_INTEGER_DIGITS + 1);
    ck_assert_ptr_nonnull(load(text + 1));
    ck_assert_ptr_null(load(text));
}
END_TEST

START_TEST(columns_count_characters_along_one_long_line)
{
    enum { ITEMS = 300000 };
    struct kg_buffer text = { 0 };

    for (int i = 0; i < ITEMS; i++)
        kg_buffer_puts(&text, i ? ",\"\xe2\x82\xac\"" : "[\"\xe2\x82\xac\"");
    kg_buffer_putc(&text, ']');
    const struct kg_node *last = kg_node_item(load(text.data), ITEMS - 1);
    ck_assert_uint_eq(last->column, 4 * ITEMS - 2);
    ck_assert(last->text == text.data + text.length - 5);
    kg_buffer_free(&text);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_fault_is_named_and_located, 0, KG_COUNT(faults));
    tcase_add_test(tests, a_file_cut_anywhere_is_called_cut_short);
    tcase_add_test(tests, wide_encodings_are_named_without_their_mark);
    tcase_add_test(tests, a_skipped_mark_takes_no_column);
    tcase_add_test(tests, the_last_of_repeated_keys_wins_and_is_noted);
    tcase_add_test(tests, depth_and_digits_are_capped);
    tcase_add_test(tests, columns_count_characters_along_one_long_line);
}
