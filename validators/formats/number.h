/* The values of number and boolean nodes (true is 1), in every spelling of YAML 1.1 and JSON. */
#ifndef KG_FORMATS_NUMBER_H
#define KG_FORMATS_NUMBER_H

#include "validators/formats/node.h"

enum kg_order { KG_LESS = -1, KG_SAME, KG_GREATER, KG_UNORDERED };

/* Nearly every number is a few decimal digits, which need no typing and cannot overflow. */
static inline bool kg_number_is_short(const struct kg_node *node, int64_t *value)
{
    const size_t safe_digits = 15;
    int64_t sum = 0;

    if (!node || (node->tag != KG_INT && node->tag != KG_UNTYPED) || node->size == 0 ||
        node->size > safe_digits || (node->text[0] == '0' && node->size > 1))
        return false;
    for (size_t i = 0; i < node->size; i++) {
        unsigned digit = (unsigned char)node->text[i] - (unsigned)'0';
        if (digit > 9)
            return false;
        sum = 10 * sum + digit;
    }
    *value = sum;
    return true;
}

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
