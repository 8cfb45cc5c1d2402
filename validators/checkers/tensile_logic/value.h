/* Numbers as the Python that builds the library compares them: 16.0 is 16, and true is 1. */
#ifndef KG_TENSILE_LOGIC_VALUE_H
#define KG_TENSILE_LOGIC_VALUE_H

#include "validators/formats/number.h"

/* An integer, a boolean, or a float without a fraction. */
bool kg_logic_value_whole(const struct kg_node *node, int64_t *value);
/* Only what is written as an integer. */
bool kg_logic_value_integer(const struct kg_node *node, int64_t *value);
bool kg_logic_value_equals(const struct kg_node *node, int64_t number);
/* A list of exactly `count` whole numbers. */
bool kg_logic_value_wholes(const struct kg_node *list, size_t count, int64_t *values);

/* "[1, 2, 3]" */
char *kg_logic_value_spell(struct kg_arena *arena, const int64_t *values, size_t count);

#endif
