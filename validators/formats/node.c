#include "validators/formats/node.h"

#include <string.h>

#include "validators/base/text.h"
#include "validators/formats/yaml/scalar.h"

/* This much of a value is enough to recognise it by, and fits a message of one line. */
enum { DESCRIPTION_BYTES = 120, LONGEST_QUOTED_SCALAR = 300 };

enum kg_type kg_node_type(const struct kg_node *node)
{
    if (!node)
        return KG_NONE;
    if (node->tag == KG_UNTYPED)
        return kg_yaml_scalar_type(node->text, node->size, KG_YAML_TENSILE);
    return node->tag;
}

const char *kg_node_type_name(const struct kg_node *node)
{
    static const char *const names[] = {
        [KG_NONE] = "absent",    [KG_NULL] = "null",          [KG_BOOL] = "a boolean",
        [KG_INT] = "an integer", [KG_FLOAT] = "a float",      [KG_STRING] = "a string",
        [KG_DATE] = "a date",    [KG_BINARY] = "binary data", [KG_LIST] = "a list",
        [KG_MAP] = "a mapping",  [KG_SET] = "a set",
    };
    return names[kg_node_type(node)];
}

static bool is_scalar(const struct kg_node *node)
{
    return node && !kg_node_is_collection(node);
}

static inline bool spells(const struct kg_node *node, const char *text, size_t length)
{
    return node->size == length && is_scalar(node) && (length == 0 || *node->text == *text) &&
           memcmp(node->text, text, length) == 0 && kg_node_type(node) == KG_STRING;
}

const struct kg_node *kg_node_get(const struct kg_node *map, const char *key)
{
    if (!kg_node_is_map(map))
        return NULL;
    for (size_t length = strlen(key), i = map->size; i-- > 0;) {
        if (spells(&map->members[i].key, key, length))
            return &map->members[i].value;
    }
    return NULL;
}

bool kg_node_is_text(const struct kg_node *node, const char *text)
{
    return node && spells(node, text, strlen(text));
}

char *kg_node_text(struct kg_arena *arena, const struct kg_node *node)
{
    return is_scalar(node) ? kg_text_sanitise(arena, node->text, node->size) : NULL;
}

char *kg_node_string(struct kg_arena *arena, const struct kg_node *node)
{
    return kg_node_type(node) == KG_STRING ? kg_node_text(arena, node) : NULL;
}

static void describe(struct kg_buffer *out, struct kg_arena *arena, const struct kg_node *node);

static void describe_collection(struct kg_buffer *out, struct kg_arena *arena,
                                const struct kg_node *node)
{
    bool is_list = kg_node_is_list(node);

    kg_buffer_putc(out, is_list ? '[' : '{');
    for (size_t i = 0; i < node->size; i++) {
        kg_buffer_puts(out, i ? ", " : "");
        if (out->length > DESCRIPTION_BYTES) {
            kg_buffer_puts(out, "...");
            break;
        }
        if (!is_list) {
            describe(out, arena, &node->members[i].key);
            kg_buffer_puts(out, ": ");
        }
        describe(out, arena, is_list ? &node->items[i] : &node->members[i].value);
    }
    kg_buffer_putc(out, is_list ? ']' : '}');
}

static void describe(struct kg_buffer *out, struct kg_arena *arena, const struct kg_node *node)
{
    enum kg_type type = kg_node_type(node);

    if (type == KG_NONE || type == KG_NULL || type == KG_BINARY)
        kg_buffer_puts(out, kg_node_type_name(node));
    else if (!is_scalar(node))
        describe_collection(out, arena, node);
    else if (node->size > LONGEST_QUOTED_SCALAR)
        kg_buffer_printf(out, "%s of %u bytes", kg_node_type_name(node), node->size);
    else
        kg_buffer_printf(out, type == KG_STRING ? "'%s'" : "%s", kg_node_text(arena, node));
}

char *kg_node_describe(struct kg_arena *arena, const struct kg_node *node)
{
    struct kg_buffer description = { 0 };

    describe(&description, arena, node);
    return kg_buffer_finish(&description, arena);
}
