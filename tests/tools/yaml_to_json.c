/* Usage: yaml_to_json FILE...
 * Prints a line for each file: the list of its documents as JSON, or null if the loader refuses. */
#include <jansson.h>
#include <stdio.h>

#include "validators/formats/number.h"
#include "validators/formats/yaml/yaml.h"
#include "validators/input/tree.h"

static json_t *to_json(const struct kg_node *node, struct kg_arena *arena)
{
    json_t *json;

    switch (kg_node_type(node)) {
    case KG_NULL:
        return json_null();
    case KG_BOOL:
        return json_boolean(kg_node_truthy(node));
    case KG_INT:
    case KG_FLOAT:
        return json_real(kg_number_double(node));
    case KG_LIST:
        json = json_array();
        for (size_t i = 0; i < node->size; i++)
            json_array_append_new(json, to_json(&node->items[i], arena));
        return json;
    case KG_MAP:
    case KG_SET:
        json = json_object();
        for (size_t i = 0; i < node->size; i++)
            json_object_set_new(json, kg_node_text(arena, &node->members[i].key),
                                to_json(&node->members[i].value, arena));
        return json;
    default:
        return json_stringn(node->text, node->size);
    }
}

int main(int argc, char **argv)
{
    struct kg_yaml_options options = { .dialect = KG_YAML_PYYAML, .all_documents = true };
    struct kg_arena arena = { 0 };
    struct kg_buffer text = { 0 };
    struct kg_document stream;
    struct kg_error err;
    int i = 1;

    for (; i < argc; i++) {
        struct kg_tree file = kg_tree_local(&arena, argv[i]);
        if (kg_tree_read(&file, ".", KG_MAX_DOCUMENT_BYTES, &text, &err) != KG_OK)
            break;
        bool loaded = kg_yaml_load(text.data, text.length, options, &arena, &stream, &err) == KG_OK;
        json_t *json = loaded ? to_json(stream.root, &arena) : json_null();
        json_dumpf(json, stdout, JSON_ENCODE_ANY);
        putchar('\n');
        json_decref(json);
    }
    kg_buffer_free(&text);
    kg_arena_free(&arena);
    return i < argc;
}
