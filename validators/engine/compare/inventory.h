/* The inventory of logic and libraries, and the change rules that compare two of them. As JSON it
 * is {"ARCHITECTURE": {"PROBLEM TYPE": [SOLUTIONS, SIZES]}}; a checker may append further figures.
 */
#ifndef KG_ENGINE_COMPARE_INVENTORY_H
#define KG_ENGINE_COMPARE_INVENTORY_H

#include "validators/engine/compare/change.h"

/* For kg_check_add_inventory. With a NULL type it says only that the architecture is there. */
json_t *kg_inventory_entry(const char *architecture, const char *problem_type, uint64_t solutions,
                           uint64_t sizes);

/* For a checker's row, as its `compare` and its `has_again`. */
void kg_inventory_compare(struct kg_changes *changes, const struct kg_report *before,
                          const struct kg_report *after);
bool kg_inventory_has_again(const struct kg_report *report, const char *subject);

#endif
