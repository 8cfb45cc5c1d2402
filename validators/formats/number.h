/* The values of number and boolean nodes (true is 1), in every spelling of YAML 1.1 and JSON. */
#ifndef KG_FORMATS_NUMBER_H
#define KG_FORMATS_NUMBER_H

#include "validators/formats/node.h"

enum kg_order { KG_LESS = -1, KG_SAME, KG_GREATER, KG_UNORDERED };

/* An integer or a float; a boolean is neither. */
bool kg_number_is(const struct kg_node *node);
/* False unless it is an integer or boolean that fits. */
bool kg_number_int64(const struct kg_node *node, int64_t *value);
/* NaN for anything that is not a number or boolean. */
double kg_number_double(const struct kg_node *node);
/* Exact at any size. KG_UNORDERED when either is NaN or no number. */
enum kg_order kg_number_compare(const struct kg_node *a, const struct kg_node *b);
/* Appends a spelling that two numbers share only when their values are equal. A whole number is
 * its decimal digits. */
void kg_number_append(struct kg_buffer *out, const struct kg_node *node);

/* Python's truth of any node: it is not absent, null, false, zero or empty. */
bool kg_node_truthy(const struct kg_node *node);

#endif
