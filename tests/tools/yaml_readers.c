#include "tests/tools/yaml_readers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "validators/formats/yaml/fast.h"
#include "validators/formats/yaml/yaml.h"

static bool same_items(const struct kg_node *fast, const struct kg_node *slow, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (!yaml_same(&fast[i], &slow[i]))
            return false;
    }
    return true;
}

bool yaml_same(const struct kg_node *fast, const struct kg_node *slow)
{
    bool holds = kg_node_type(fast) == kg_node_type(slow) && fast->line == slow->line &&
                 fast->column == slow->column;

    if (holds && kg_node_is_collection(slow))
        holds = fast->size == slow->size &&
                same_items(fast->items, slow->items, kg_node_child_count(slow));
    else if (holds)
        holds = fast->size == slow->size && memcmp(fast->text, slow->text, slow->size) == 0;
    if (!holds)
        fprintf(stderr, "%s at %u:%u differs from libyaml's %s at %u:%u\n", kg_node_type_name(fast),
                fast->line, fast->column, kg_node_type_name(slow), slow->line, slow->column);
    return holds;
}

const char *yaml_padded(const char *text, size_t length, struct kg_arena *arena)
{
    /* With no more padding than is promised, a sanitizer sees any reading past it. */
    return memcpy(kg_arena_alloc(arena, length + KG_YAML_FAST_PADDING, 1), text, length);
}

/* A sink that takes the items of every list, and holds each against libyaml's. */
struct follower {
    const struct kg_node *root, *list;
    size_t taken;
    bool agrees;
};

static bool follow_list(void *context, const struct kg_node *key, size_t position)
{
    struct follower *follower = context;

    (void)key;
    follower->agrees &= !follower->list || follower->taken == follower->list->size;
    follower->list = &follower->root->items[position];
    follower->taken = 0;
    return true;
}

static void follow_item(void *context, const struct kg_node *item)
{
    struct follower *follower = context;
    const struct kg_node *slow = kg_node_item(follower->list, follower->taken++);

    follower->agrees &= slow && yaml_same(item, slow);
}

static bool sink_gets_the_same(const char *text, size_t length, const struct kg_node *slow,
                               struct kg_arena *arena)
{
    struct follower follower = { .root = slow, .agrees = true };
    struct kg_yaml_sink sink = { follow_list, follow_item, &follower };

    return kg_yaml_fast_load(text, length, &sink, arena) && follower.agrees &&
           (!follower.list || follower.taken == follower.list->size);
}

const struct kg_node *yaml_read_both_ways(const char *text, size_t length, struct kg_arena *arena)
{
    struct kg_yaml_options options = { .dialect = KG_YAML_TENSILE,
                                       .max_nodes = UINT64_MAX,
                                       .keeps_repeats = true };
    struct kg_error err = { 0 };
    struct kg_document slow;

    const char *padded = yaml_padded(text, length, arena);
    const struct kg_node *fast = kg_yaml_fast_load(padded, length, NULL, arena);
    if (!fast)
        return NULL;
    if (kg_yaml_load(padded, length, options, arena, &slow, &err) != KG_OK ||
        !yaml_same(fast, slow.root) || !sink_gets_the_same(padded, length, slow.root, arena)) {
        fprintf(stderr, "%s\n%.4000s", err.message, padded);
        abort();
    }
    return slow.root;
}
