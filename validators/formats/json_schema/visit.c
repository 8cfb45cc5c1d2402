#include "validators/formats/json_schema/private.h"

#include <unistr.h>

/* Without shared definitions no value meets a keyword twice, so work and items are at most the
 * schema's size times the instance's. Only references that multiply can go far past that. */
enum {
    BASE_STEPS = 200000000,
    BASE_ITEMS = 1000,
    SHARING = 4,             /* how often over a schema may apply all of itself to every value */
    MAX_COUNTED_SIZE = 2000, /* of the schema; no value meets all of a larger one */
    LONGEST_KEY_IN_PATH = 300,
};

static void measure(const struct kg_node *node, uint64_t *nodes, uint64_t *bytes)
{
    ++*nodes;
    if (kg_node_is_list(node)) {
        for (size_t i = 0; i < node->size; i++)
            measure(&node->items[i], nodes, bytes);
    } else if (node->tag == KG_MAP || node->tag == KG_SET) {
        for (size_t i = 0; i < node->size; i++) {
            measure(&node->members[i].key, nodes, bytes);
            measure(&node->members[i].value, nodes, bytes);
        }
    } else {
        *bytes += node->size;
    }
}

/* Most validations end within the base, and never measure the instance. */
static void raise_limits(struct kg_validation *validation)
{
    uint64_t size = validation->schema->size, nodes = 0, bytes = 0;
    uint64_t passes = SHARING * (size < MAX_COUNTED_SIZE ? size : MAX_COUNTED_SIZE);

    if (validation->max_steps > 0) {
        measure(validation->instance, &nodes, &bytes);
        validation->is_measured = true;
    }
    validation->max_steps = BASE_STEPS + nodes * passes * KG_VISIT_STEPS +
                            bytes * (passes / SHARING + 2 * (uint64_t)KG_REGEX_STEPS_PER_BYTE);
    validation->max_items = BASE_ITEMS + nodes * SHARING * size;
}

bool kg_visit_count_steps(const struct kg_visit *visit, uint64_t steps)
{
    struct kg_validation *validation = visit->validation;

    validation->steps += steps;
    while (validation->steps > validation->max_steps || validation->items > validation->max_items) {
        if (validation->is_measured)
            return kg_visit_give_up(visit, visit->subschema->node,
                                    "its references or patterns multiply the work past the limit");
        raise_limits(validation);
    }
    return !validation->is_unusable;
}

bool kg_visit_give_up(const struct kg_visit *visit, const struct kg_node *node, const char *why)
{
    struct kg_validation *validation = visit->validation;

    if (!validation->is_unusable)
        kg_subschema_fault(visit->subschema, node, validation->err, "the schema is unusable: %s",
                           why);
    validation->is_unusable = true;
    return false;
}

/* A lone surrogate is one character to Python, so it is not dropped but becomes U+FFFD. */
static struct kg_regex_text text_of(const struct kg_node *string, struct kg_arena *arena)
{
    struct kg_regex_text text = kg_regex_text_of(arena, string->text, string->size);

    if (text.length == string->size)
        return text;
    uint8_t *copy = kg_arena_copy(arena, string->text, string->size);
    for (size_t at = 0; at + 2 < string->size; at++) {
        if (copy[at] == 0xed && copy[at + 1] >= 0xa0)
            u8_uctomb(copy + at, 0xfffd, 3);
    }
    return kg_regex_text_of(arena, (const char *)copy, string->size);
}

bool kg_visit_search(const struct kg_visit *visit, const struct kg_schema_clause *clause,
                     size_t number, const struct kg_node *string)
{
    struct kg_arena arena = { 0 };

    if (!kg_visit_count_steps(visit, SHARING * KG_VISIT_STEPS + string->size))
        return false;
    struct kg_regex_search search = { .regex = clause->patterns[number],
                                      .text = text_of(string, &arena) };
    enum kg_regex_outcome outcome = kg_regex_next(&search);
    kg_regex_search_free(&search);
    kg_arena_free(&arena);
    if (outcome == KG_REGEX_GAVE_UP)
        return kg_visit_give_up(visit,
                                kg_node_is_map(clause->value) ? &clause->value->members[number].key
                                                              : clause->value,
                                "a pattern backtracks too much, and gave up");
    return kg_visit_count_steps(visit, search.steps) && outcome == KG_REGEX_MATCH;
}

static void append_path(struct kg_buffer *out, const struct kg_visit *visit)
{
    struct kg_arena *arena = &visit->validation->texts;

    while (visit->outer && !visit->is_child)
        visit = visit->outer;
    if (!visit->outer) {
        kg_buffer_putc(out, '$');
        return;
    }
    append_path(out, visit->outer);
    if (visit->outer->type == KG_LIST) {
        kg_buffer_printf(out, "[%zu]", visit->index);
        return;
    }
    const struct kg_node *key = &visit->outer->node->members[visit->index].key;
    if (kg_node_type(key) == KG_STRING && key->size <= LONGEST_KEY_IN_PATH)
        kg_buffer_printf(out, ".%s", kg_node_text(arena, key));
    else
        kg_buffer_printf(out, "[%s]", kg_node_describe(arena, key));
}

static void append_words(struct kg_buffer *out, struct kg_arena *arena,
                         const struct kg_visit_message *words)
{
    const struct kg_node *const *node = words->nodes;

    for (const char *at = words->format; *at; at++) {
        if (*at == '@')
            kg_buffer_puts(out, kg_node_describe(arena, *node++));
        else if (*at == '#')
            kg_buffer_printf(out, "%zu", words->number);
        else
            kg_buffer_putc(out, *at);
    }
}

bool kg_visit_report(const struct kg_visit *visit, const struct kg_schema_clause *clause,
                     const struct kg_visit_message *words)
{
    struct kg_validation *validation = visit->validation;
    struct kg_arena *arena = &validation->texts;
    struct kg_buffer text = { 0 };

    validation->items += !visit->is_quiet;
    if (visit->is_quiet || !kg_visit_count_steps(visit, 0))
        return false;

    struct kg_schema_item item = {
        .keyword = words->keyword ? words->keyword : kg_keywords[clause->keyword].name,
        .absent = kg_node_text(arena, words->absent),
        .node = visit->node,
    };
    append_path(&text, visit);
    item.path = kg_arena_strdup(arena, text.data);
    kg_buffer_puts(&text, ": ");
    append_words(&text, arena, words);
    item.message = kg_buffer_finish(&text, arena);
    validation->fn(validation->context, &item);
    kg_arena_reset(arena);
    return false;
}
