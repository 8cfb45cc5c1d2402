/* Numbers as the Python that builds the library compares them: 16.0 is 16, and true is 1. */
#ifndef KG_TENSILE_LOGIC_DOCUMENT_VALUE_H
#define KG_TENSILE_LOGIC_DOCUMENT_VALUE_H

#include <string.h>

#include "validators/base/map.h"
#include "validators/base/text.h"
#include "validators/formats/number.h"

/* The rare part of kg_logic_value_whole. */
bool kg_logic_value_other_whole(const struct kg_node *node, int64_t *value);

/* An integer, a boolean, or a float without a fraction. */
static inline bool kg_logic_value_whole(const struct kg_node *node, int64_t *value)
{
    return kg_number_is_short(node, value) || kg_logic_value_other_whole(node, value);
}

static inline bool kg_logic_value_equals(const struct kg_node *node, int64_t number)
{
    int64_t value;
    return kg_logic_value_whole(node, &value) && value == number;
}

/* Only what is written as an integer. */
bool kg_logic_value_integer(const struct kg_node *node, int64_t *value);
/* A list of exactly `count` whole numbers. */
bool kg_logic_value_wholes(const struct kg_node *list, size_t count, int64_t *values);

/* Whether it is neither absent nor null. */
static inline bool kg_logic_value_is_given(const struct kg_node *node)
{
    /* Null never starts with a digit, and the speeds of a long table are not worth typing. */
    return node && ((node->tag == KG_UNTYPED && node->size && *node->text <= '9') ||
                    kg_node_type(node) != KG_NULL);
}

/* It is kg_node_type, with the commonest values of a solution in line. */
static inline enum kg_type kg_logic_value_type(const struct kg_node *node)
{
    if (node->tag == KG_UNTYPED && node->size == 1 && *node->text >= '0' && *node->text <= '9')
        return KG_INT;
    if (node->tag == KG_UNTYPED && ((node->size == 4 && memcmp(node->text, "true", 4) == 0) ||
                                    (node->size == 5 && memcmp(node->text, "false", 5) == 0)))
        return KG_BOOL;
    if (node->tag == KG_UNTYPED && node->size == 3 && memcmp(node->text, "1.0", 3) == 0)
        return KG_FLOAT;
    return kg_node_type(node);
}

/* "[1, 2, 3]" */
char *kg_logic_value_spell(struct kg_arena *arena, const int64_t *values, size_t count);

/* A value as a reader would say it: a scalar without quotes, and "none" for what is not given. */
const char *kg_logic_value_describe(const struct kg_node *value, struct kg_arena *arena);
/* Puts a mapping's values in `values` by key, and appends its keys. It takes any node. */
void kg_logic_value_index(const struct kg_node *map, struct kg_map *values, struct kg_texts *keys,
                          struct kg_arena *arena);

#endif
