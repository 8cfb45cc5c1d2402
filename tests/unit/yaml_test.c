#include <math.h>
#include <string.h>

#include "tests/unit/support.h"
#include "validators/formats/equality.h"
#include "validators/formats/number.h"
#include "validators/formats/yaml/yaml.h"

static struct kg_document document;
static struct kg_error err;

static const struct kg_node *load(const char *text)
{
    struct kg_yaml_options options = { .dialect = KG_YAML_PYYAML };
    return kg_yaml_load(text, strlen(text), options, test_arena, &document, &err) == KG_OK
               ? document.root
               : NULL;
}

static const struct {
    const char *text;
    enum kg_type type;
    double value;
} scalars[] = {
    { "010", KG_INT, 8 },
    { "-0x1_F", KG_INT, -31 },
    { "0b11", KG_INT, 3 },
    { "1:04", KG_INT, 64 },
    { "1_6", KG_INT, 16 },
    { "1.5e+3", KG_FLOAT, 1500 },
    { ".5", KG_FLOAT, 0.5 },
    { "-1:30.5", KG_FLOAT, -90.5 },
    { "-.inf", KG_FLOAT, -INFINITY },
    { "!!float 1", KG_FLOAT, 1 },
    { "Off", KG_BOOL, 0 },
    { "ON", KG_BOOL, 1 },
    { "! 12", KG_INT, 12 },
    { "08", KG_STRING, NAN },
    { "1:60", KG_STRING, NAN },
    { "1e3", KG_STRING, NAN },
    { "-.5", KG_STRING, NAN },
    { "1.0e3", KG_STRING, NAN },
    { "'1'", KG_STRING, NAN },
    { "yEs", KG_STRING, NAN },
    { "2026-1-5", KG_STRING, NAN },
    { "2024-02-29", KG_DATE, NAN },
    { "~", KG_NULL, NAN },
    { "", KG_NULL, NAN },
};

START_TEST(plain_scalars_are_typed_as_in_yaml_1_1)
{
    const struct kg_node *node = load(scalars[_i].text);

    ck_assert_int_eq(kg_node_type(node), scalars[_i].type);
    ck_assert(isnan(scalars[_i].value) || kg_number_double(node) == scalars[_i].value);
}
END_TEST

static const struct {
    const char *text, *message;
    uint32_t line;
} faults[] = {
    { "a: 1\nb: *x", "has no anchor", 2 },
    { "- &a 1\n- &a 2", "defined twice", 2 },
    { "&a [*a]", "inside its own anchor", 1 },
    { "a\n---\nb", "second document", 2 },
    { "a: !x 1", "unknown tag !x", 1 },
    { "a: !!int x", "does not fit", 1 },
    { "[a]: 1", "cannot be a key", 1 },
    { "<<: 1", "takes a mapping", 1 },
    { "a: =", "plain =", 1 },
    { "a: 2026-02-30", "no such date", 1 },
    { "a: 0b_", "no digits", 1 },
    { "a: 1\r\nb: \xe9", "not UTF-8", 2 },
    { "a: 1\nb: \x01", "control characters", 2 },
    { "a: [1\nb: 2", "did not find expected", 2 },
};

START_TEST(a_fault_is_named_and_located)
{
    ck_assert_ptr_null(load(faults[_i].text));
    ck_assert_msg(strstr(err.message, faults[_i].message), "%s", err.message);
    ck_assert_uint_eq(err.line, faults[_i].line);
}
END_TEST

START_TEST(own_keys_win_then_earlier_merge_sources)
{
    const struct kg_node *root = load("[&a {x: 1, y: 1}, &b {y: 2, z: 2}, {x: 0, <<: [*a, *b]}]");

    ck_assert_ptr_null(document.duplicate_key);
    ck_assert(kg_equality_holds(kg_node_item(root, 2), load("{x: 0, y: 1, z: 2}"), KG_AS_JSON));
    ck_assert_str_eq(kg_node_describe(test_arena, load("{1: a, b: b, 1.0: c}")),
                     "{1: 'c', 'b': 'b'}");
    ck_assert_uint_eq(document.duplicate_key->column, 14);
}
END_TEST

START_TEST(depth_and_alias_expansion_are_capped)
{
    struct kg_buffer deep = { 0 }, chain = { 0 }, bomb = { 0 };

    for (int i = 0; i < 300; i++) {
        kg_buffer_putc(&deep, '[');
        kg_buffer_printf(&chain, i ? "- &a%d [*a%d]\n" : "- &a0 x\n", i, i - 1);
        kg_buffer_printf(&bomb, i ? "- &a%d [*a%d, *a%d]\n" : "- &a0 x\n", i, i - 1, i - 1);
    }
    ck_assert(!load(kg_buffer_finish(&deep, test_arena)) && strstr(err.message, "200 deep"));
    ck_assert(!load(kg_buffer_finish(&chain, test_arena)) && strstr(err.message, "200 deep"));
    ck_assert(!load(kg_buffer_finish(&bomb, test_arena)) && strstr(err.message, "1000000 nodes"));
}
END_TEST

START_TEST(numbers_compare_exactly_at_any_size)
{
    const char *two_to_64 = "0x10000000000000000";

    ck_assert_int_eq(kg_number_compare(load("9007199254740993"), load("9007199254740992.0")),
                     KG_GREATER);
    ck_assert_int_eq(kg_number_compare(load(two_to_64), load("18446744073709551616")), KG_SAME);
    ck_assert_int_eq(kg_number_compare(load(two_to_64), load("18446744073709551617")), KG_LESS);
    ck_assert_int_eq(kg_number_compare(load(".nan"), load("1")), KG_UNORDERED);
    ck_assert(kg_equality_holds(load("[true]"), load("[1.0]"), KG_AS_PYTHON));
    ck_assert(!kg_equality_holds(load("[true]"), load("[1.0]"), KG_AS_JSON));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, plain_scalars_are_typed_as_in_yaml_1_1, 0, KG_COUNT(scalars));
    tcase_add_loop_test(tests, a_fault_is_named_and_located, 0, KG_COUNT(faults));
    tcase_add_test(tests, own_keys_win_then_earlier_merge_sources);
    tcase_add_test(tests, depth_and_alias_expansion_are_capped);
    tcase_add_test(tests, numbers_compare_exactly_at_any_size);
}
