/* Figures that add up, as JSON: a report's inventory, and its `changes`. They have any shape, so
 * a checker can add to them without a change here. */
#ifndef KG_ENGINE_MODEL_TOTALS_H
#define KG_ENGINE_MODEL_TOTALS_H

#include <jansson.h>

/* Adds `more` to *total, which may be NULL at first, and releases it. Objects are added key by key,
 * and lists of numbers item by item. A list of names gains those that it lacks, in sorted order. */
void kg_totals_add(json_t **total, json_t *more);
/* Sorts the keys, so that equal totals are equal text. */
void kg_totals_sort(json_t **total);

#endif
