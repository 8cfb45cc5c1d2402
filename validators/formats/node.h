/* The document model that YAML and JSON share. Nodes are immutable; they point into the source
 * text and into the arena they were loaded in. A scalar keeps its text, and is converted only
 * when asked. Every function takes NULL as "absent". */
#ifndef KG_FORMATS_NODE_H
#define KG_FORMATS_NODE_H

#include "validators/base/buffer.h"
#include "validators/formats/type.h"

struct kg_node {
    union {
        const char *text; /* not NUL-terminated, and may hold NUL */
        const struct kg_node *items;
        const struct kg_member *members;
    };
    uint32_t size;         /* bytes, items or members */
    uint32_t line, column; /* from 1; columns count characters */
    uint8_t tag;           /* read it through kg_node_type */
};

struct kg_member {
    struct kg_node key, value;
};

enum kg_type kg_node_type(const struct kg_node *node);
/* "a string", "an integer", ... */
const char *kg_node_type_name(const struct kg_node *node);

static inline bool kg_node_is_list(const struct kg_node *node)
{
    return node && node->tag == KG_LIST;
}

static inline bool kg_node_is_map(const struct kg_node *node)
{
    return node && node->tag == KG_MAP;
}

static inline bool kg_node_is_collection(const struct kg_node *node)
{
    return node && (node->tag == KG_LIST || node->tag == KG_MAP || node->tag == KG_SET);
}

/* How many nodes stand at a collection's `items`: its items, or its keys and values in turn. */
static inline size_t kg_node_child_count(const struct kg_node *collection)
{
    return collection->tag == KG_LIST ? collection->size : 2 * (size_t)collection->size;
}

/* The last member with that string key; NULL if there is none, or `map` is no mapping. */
const struct kg_node *kg_node_get(const struct kg_node *map, const char *key);

static inline const struct kg_node *kg_node_item(const struct kg_node *list, size_t index)
{
    return kg_node_is_list(list) && index < list->size ? &list->items[index] : NULL;
}

/* Whether it is a string with exactly this text. */
bool kg_node_is_text(const struct kg_node *node, const char *text);
/* A scalar's text as a C string (kg_text_sanitise); NULL for anything else. */
char *kg_node_text(struct kg_arena *arena, const struct kg_node *node);
/* The same, but NULL unless it is a string. */
char *kg_node_string(struct kg_arena *arena, const struct kg_node *node);
/* The value for a message, in flow style. A long one is shortened only between values, so that
 * masking still sees each whole. */
char *kg_node_describe(struct kg_arena *arena, const struct kg_node *node);

#endif
