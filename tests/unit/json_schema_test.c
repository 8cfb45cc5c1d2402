#include <string.h>

#include "tests/unit/support.h"
#include "validators/base/parallel.h"
#include "validators/formats/json_schema/keyword.h"
#include "validators/formats/json_schema/schema.h"
#include "validators/formats/yaml/yaml.h"

static struct kg_error err;

/* Schemas too are written as YAML here, for its lighter quoting. */
static const struct kg_node *load(const char *text)
{
    struct kg_yaml_options options = { .dialect = KG_YAML_PYYAML };
    struct kg_document document;

    ck_assert_msg(kg_yaml_load(text, strlen(text), options, test_arena, &document, &err) == KG_OK,
                  "%s", err.message);
    return document.root;
}

static struct kg_schema *compile(const char *text)
{
    const struct kg_schema_file files[] = {
        { "common.json",
          load("{$id: 'urn:common', $defs: {name: {$anchor: name, type: string}}}") },
        { "main.json", load(text) },
        { "unreadable.json", NULL },
        { "wrong.json", load("\n\nminimum: low") },
        { "twin1.json", load("$id: 'urn:twin'") },
        { "twin2.json", load("$id: 'urn:twin'") },
    };
    return kg_schema_new(files, KG_COUNT(files), 1, &err);
}

static void collect(void *out, const struct kg_schema_item *item)
{
    kg_buffer_printf(out, "%s %s%s%s %u:%u;", item->path, item->keyword, item->absent ? " " : "",
                     item->absent ? item->absent : "", item->node->line, item->node->column);
}

/* NULL if the schema is bad or unusable. */
static const char *items_of(const char *schema_text, const char *instance, kg_schema_item_fn *fn)
{
    struct kg_schema *schema = compile(schema_text);
    struct kg_buffer items = { 0 };

    kg_buffer_puts(&items, "");
    bool usable = schema && kg_schema_validate(schema, load(instance), fn, &items, &err) == KG_OK;
    const char *text = kg_buffer_finish(&items, test_arena);
    kg_schema_free(schema);
    return usable ? text : NULL;
}

static const struct {
    const char *schema, *instance, *items;
} cases[] = {
    { "properties: {shapes: {items: {properties: {id: {type: string}}}}}", "shapes:\n- id: 1",
      "$.shapes[0].id type 2:7;" },
    { "required: [a, b, c]", "b: 1", "$ required a 1:1;$ required c 1:1;" },
    { "{type: string, minimum: 3}", "2", "$ type 1:1;$ minimum 1:1;" },
    { "{type: string, minLength: 99}", "2026-01-15", "$ type 1:1;" },
    { "{minimum: 0, exclusiveMaximum: 0, multipleOf: 0.5, type: integer}", ".nan",
      "$ type 1:1;$ multipleOf 1:1;" },
    { "{properties: {'1': false}, patternProperties: {'.': false}}", "{1: a, on: b}", "" },
    { "additionalProperties: false", "{1: a, b: c}", "$ additionalProperties 1:1;" },
    { "propertyNames: {type: string}", "a: 1\non: 2", "$ type 2:1;" },
    { "{enum: [1], const: 1.0}", "true", "$ const 1:1;$ enum 1:1;" },
    { "uniqueItems: true", "[{a: 1, b: 2}, {b: 2.0, a: 1}]", "$ uniqueItems 1:1;" },
    { "$ref: 'common.json#/$defs/name'", "1", "$ type 1:1;" },
    { "$ref: 'urn:common#name'", "1", "$ type 1:1;" },
    { "{$id: 'https://example.org/s/m', $ref: './common.json#name'}", "1", "$ type 1:1;" },
    { "{type: array, items: {$ref: '#'}}", "[[[1]]]", "$[0][0][0] type 1:4;" },
    { "$defs: {unused: {$ref: '#/$defs/unused'}}", "1", "" },
    { "$ref: '" KG_SCHEMA_DRAFT "schema'", "not: {minItems: -1}", "$.not.minItems minimum 1:17;" },
};

START_TEST(items_have_a_path_a_keyword_and_a_place)
{
    ck_assert_pstr_eq(items_of(cases[_i].schema, cases[_i].instance, collect), cases[_i].items);
}
END_TEST

static void collect_message(void *out, const struct kg_schema_item *item)
{
    kg_buffer_puts(out, item->message);
}

START_TEST(a_message_gives_the_path_the_expected_and_the_found)
{
    ck_assert_pstr_eq(items_of("additionalProperties: {maxLength: 1}", "a: '#@'", collect_message),
                      "$.a: expected a length of at most 1, found 2 in '#@'");
}
END_TEST

static const struct {
    const char *schema, *cause;
    uint32_t line;
} faults[] = {
    { "[]", "an object or a boolean", 1 },
    { "type: object\nrequired: id", "required must be an array of strings, not 'id'", 2 },
    { "type: str", "type must be", 1 },
    { "items: [{}]", "prefixItems", 1 },
    { "multipleOf: 0", "above 0", 1 },
    { "$defs:\n  unused:\n    pattern: '('", "does not compile", 3 },
    { "$ref: '#/$defs/absent'", "nothing at that pointer", 1 },
    { "$ref: 'urn:elsewhere'", "nothing is fetched", 1 },
    { "$ref: ../common.json", "nothing is fetched", 1 },
    { "$ref: 'urn:twin'", "several schemas", 1 },
    { "$ref: unreadable.json", "could not be read", 1 },
    { "\n$ref: wrong.json", "in wrong.json, line 3: minimum must be a number", 2 },
    { "$ref: '#'", "cycle", 1 },
    { "not: {$ref: '#'}", "cycle", 1 },
    { "anyOf:\n- true\n- $ref: '#'", "cycle", 3 },
    { "{$dynamicAnchor: a, not: {$dynamicRef: '#a'}}", "cycle", 1 },
    { "not:\n  pattern: '^(a+)+$'", "gave up", 2 },
    { "if: {pattern: '^(a+)+$'}", "gave up", 1 },
    { "anyOf: [{pattern: '^(a+)+$'}, true]", "gave up", 1 },
};

START_TEST(a_bad_or_unusable_schema_is_named_and_located)
{
    ck_assert_ptr_null(
        items_of(faults[_i].schema, "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!", collect));
    ck_assert_msg(strstr(err.message, faults[_i].cause), "%s", err.message);
    ck_assert_uint_eq(err.line, faults[_i].line);
}
END_TEST

static const char *doubling(const char *top, const char *combinator, int levels, const char *leaf)
{
    struct kg_buffer text = { 0 };

    kg_buffer_printf(&text, "%s\n$defs:\n  d%d: %s\n", top, levels, leaf);
    for (int i = 0; i < levels; i++)
        kg_buffer_printf(&text, "  d%d: {%s: [$ref: '#/$defs/d%d', $ref: '#/$defs/d%d']}\n", i,
                         combinator, i + 1, i + 1);
    return kg_buffer_finish(&text, test_arena);
}

START_TEST(references_that_multiply_or_nest_make_the_schema_unusable)
{
    const char *plain = "$ref: '#/$defs/d0'", *negated = "not: {$ref: '#/$defs/d0'}";
    const char *schemas[] = { doubling(plain, "allOf", 60, "true"),
                              doubling(plain, "allOf", 60, "false"),
                              doubling(negated, "anyOf", 60, "false"),
                              doubling(plain, "anyOf", 5000, "true") };

    ck_assert_ptr_null(items_of(schemas[_i], "1", collect));
    ck_assert_msg(strstr(err.message, "the schema is unusable"), "%s", err.message);
}
END_TEST

START_TEST(deep_recursion_ends_before_the_stack_does)
{
    char *nested = kg_arena_alloc(test_arena, 2 * KG_MAX_DEPTH + 1, 1);

    memset(nested, '[', KG_MAX_DEPTH);
    memset(nested + KG_MAX_DEPTH, ']', KG_MAX_DEPTH);
    ck_assert_pstr_eq(items_of(doubling("$ref: '#/$defs/d0'", "anyOf", 3, "{items: {$ref: '#'}}"),
                               nested, collect),
                      "");
    ck_assert_ptr_null(items_of(doubling("$ref: '#/$defs/d0'", "anyOf", 30, "{items: {$ref: '#'}}"),
                                nested, collect));
    ck_assert_ptr_nonnull(strstr(err.message, "nest too deeply"));
}
END_TEST

START_TEST(a_long_enum_and_many_unique_items_stay_within_the_limit)
{
    struct kg_buffer text = { 0 };

    for (int i = 0; i < 100000; i++)
        kg_buffer_printf(&text, "%d,", i);
    const char *numbers = kg_buffer_finish(&text, test_arena);
    const char *schema =
        kg_arena_printf(test_arena, "{uniqueItems: true, items: {enum: [%s]}}", numbers);
    ck_assert_pstr_eq(items_of(schema, kg_arena_printf(test_arena, "[%s 7]", numbers), collect),
                      "$ uniqueItems 1:1;");
}
END_TEST

struct shared_work {
    const struct kg_schema *schema;
    const struct kg_node *instance;
    struct kg_buffer items[64];
};

static void validate_one(void *context, size_t index, struct kg_scratch *scratch)
{
    struct shared_work *work = context;
    struct kg_error own;

    (void)scratch;
    kg_schema_validate(work->schema, work->instance, collect, &work->items[index], &own);
}

START_TEST(threads_share_one_schema)
{
    struct kg_schema *schema = compile("items: {pattern: '^a+$', enum: [a, aa, b]}");
    struct shared_work work = { .schema = schema, .instance = load("[a, b, aa]") };

    kg_parallel_for(4, KG_COUNT(work.items), validate_one, &work);
    for (size_t i = 0; i < KG_COUNT(work.items); i++)
        ck_assert_str_eq(kg_buffer_finish(&work.items[i], test_arena), "$[1] pattern 1:5;");
    kg_schema_free(schema);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_set_timeout(tests, 60);
    tcase_add_loop_test(tests, items_have_a_path_a_keyword_and_a_place, 0, KG_COUNT(cases));
    tcase_add_test(tests, a_message_gives_the_path_the_expected_and_the_found);
    tcase_add_loop_test(tests, a_bad_or_unusable_schema_is_named_and_located, 0, KG_COUNT(faults));
    tcase_add_loop_test(tests, references_that_multiply_or_nest_make_the_schema_unusable, 0, 4);
    tcase_add_test(tests, deep_recursion_ends_before_the_stack_does);
    tcase_add_test(tests, a_long_enum_and_many_unique_items_stay_within_the_limit);
    tcase_add_test(tests, threads_share_one_schema);
}
