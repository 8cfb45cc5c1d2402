#include "validators/formats/equality.h"

#include <string.h>

#include "validators/base/text.h"
#include "validators/formats/number.h"

/* Values of different classes are never equal. */
static enum kg_type class_of(const struct kg_node *node, enum kg_equality equality)
{
    enum kg_type type = kg_node_type(node);

    if (type == KG_FLOAT || (type == KG_BOOL && equality == KG_AS_PYTHON))
        return KG_INT;
    return type == KG_NONE ? KG_NULL : type;
}

static int compare_buffers(const void *a, const void *b)
{
    const struct kg_buffer *left = a, *right = b;

    if (left->length != right->length)
        return left->length < right->length ? -1 : 1;
    return memcmp(left->data, right->data, left->length);
}

static void append_members(struct kg_buffer *key, const struct kg_node *map,
                           enum kg_equality equality)
{
    struct kg_arena arena = { 0 };
    struct kg_buffer *members = kg_arena_alloc(&arena, map->size, sizeof *members);

    for (size_t i = 0; i < map->size; i++) {
        kg_equality_key(&members[i], &map->members[i].key, equality);
        kg_equality_key(&members[i], &map->members[i].value, equality);
    }
    kg_arena_sort(members, map->size, sizeof *members, compare_buffers);
    for (size_t i = 0; i < map->size; i++) {
        kg_buffer_append(key, members[i].data, members[i].length);
        kg_buffer_free(&members[i]);
    }
    kg_arena_free(&arena);
}

void kg_equality_key(struct kg_buffer *key, const struct kg_node *node, enum kg_equality equality)
{
    enum kg_type class = class_of(node, equality);

    kg_buffer_putc(key, (char)class);
    if (class == KG_NULL)
        return;
    if (class == KG_INT || class == KG_BOOL) {
        kg_number_append(key, node);
        kg_buffer_putc(key, ';');
        return;
    }
    kg_buffer_append(key, &node->size, sizeof node->size);
    if (class == KG_LIST) {
        for (size_t i = 0; i < node->size; i++)
            kg_equality_key(key, &node->items[i], equality);
    } else if (class == KG_MAP || class == KG_SET) {
        append_members(key, node, equality);
    } else {
        kg_buffer_append(key, node->text, node->size);
    }
}

static bool same_keys(const struct kg_node *a, const struct kg_node *b, enum kg_equality equality)
{
    struct kg_buffer left = { 0 }, right = { 0 };

    kg_equality_key(&left, a, equality);
    kg_equality_key(&right, b, equality);
    bool same = compare_buffers(&left, &right) == 0;
    kg_buffer_free(&left);
    kg_buffer_free(&right);
    return same;
}

bool kg_equality_holds(const struct kg_node *a, const struct kg_node *b, enum kg_equality equality)
{
    int64_t left, right;

    if (kg_number_is_short(a, &left) && kg_number_is_short(b, &right))
        return left == right;
    enum kg_type class = class_of(a, equality);
    if (class != class_of(b, equality))
        return false;
    if (class == KG_NULL)
        return true;
    if (class == KG_INT || class == KG_BOOL)
        return kg_number_compare(a, b) == KG_SAME;
    if (a->size != b->size)
        return false;
    if (class == KG_MAP || class == KG_SET)
        return same_keys(a, b, equality);
    if (class != KG_LIST)
        return memcmp(a->text, b->text, a->size) == 0;
    for (size_t i = 0; i < a->size; i++) {
        if (!kg_equality_holds(&a->items[i], &b->items[i], equality))
            return false;
    }
    return true;
}
