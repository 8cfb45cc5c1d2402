/* What the fast reader takes, it must read as libyaml does, with or without a sink. */
#include "validators/formats/yaml/yaml.h"
#include "tests/fuzz/target.h"
#include "tests/tools/yaml_readers.h"
#include "validators/formats/equality.h"
#include "validators/formats/yaml/fast.h"

struct diversion {
    const struct kg_node *root, *list; /* libyaml's */
    size_t taken;                      /* of the list's items */
};

static void require_list_ended(const struct diversion *diversion)
{
    REQUIRE(!diversion->list || diversion->taken == diversion->list->size);
}

static bool wants(void *context, const struct kg_node *key, size_t position)
{
    struct diversion *diversion = context;
    const struct kg_node *root = diversion->root;

    require_list_ended(diversion);
    diversion->list = key ? NULL : kg_node_item(root, position);
    diversion->taken = 0;
    for (size_t i = 0; key && kg_node_is_map(root) && i < root->size; i++) {
        if (root->members[i].key.line == key->line)
            diversion->list = &root->members[i].value;
    }
    REQUIRE(kg_node_is_list(diversion->list));
    return true;
}

static void take(void *context, const struct kg_node *item)
{
    struct diversion *diversion = context;
    const struct kg_node *expected = kg_node_item(diversion->list, diversion->taken++);

    REQUIRE(expected && yaml_same(item, expected));
}

/* Anchors, merges, tags and the conversion of scalars are ours too. */
static void read_as_pyyaml(struct bytes input, struct kg_arena *arena)
{
    struct kg_yaml_options options = { .dialect = KG_YAML_PYYAML, .max_nodes = 10000 };
    struct kg_buffer key = { 0 };
    struct kg_document document;
    struct kg_error err;

    if (kg_yaml_load(input.data, input.size, options, arena, &document, &err) != KG_OK)
        return;
    kg_node_describe(arena, document.root);
    kg_equality_key(&key, document.root, KG_AS_PYTHON);
    kg_buffer_free(&key);
}

bool fuzz(struct bytes input, struct kg_arena *arena)
{
    struct diversion diversion = { .root = yaml_read_both_ways(input.data, input.size, arena) };
    struct kg_yaml_sink sink = { wants, take, &diversion };

    if (diversion.root) {
        const char *padded = yaml_padded(input.data, input.size, arena);
        REQUIRE(kg_yaml_fast_load(padded, input.size, &sink, arena));
        require_list_ended(&diversion);
    } else {
        read_as_pyyaml(input, arena);
    }
    return diversion.root;
}
