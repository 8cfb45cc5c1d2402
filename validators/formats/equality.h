#ifndef KG_FORMATS_EQUALITY_H
#define KG_FORMATS_EQUALITY_H

#include "validators/formats/node.h"

/* Either way 1 equals 1.0, and the order of a mapping's members does not matter. */
enum kg_equality {
    KG_AS_PYTHON, /* true equals 1 */
    KG_AS_JSON,   /* a boolean equals only a boolean */
};

/* An absent node equals null. NaN equals nothing. */
bool kg_equality_holds(const struct kg_node *a, const struct kg_node *b, enum kg_equality equality);

/* Appends bytes that are the same for equal values (and for two NaNs), to look a value up by. */
void kg_equality_key(struct kg_buffer *key, const struct kg_node *node, enum kg_equality equality);

#endif
