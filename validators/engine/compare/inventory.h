/* What a target holds, by architecture and problem type, and how that differs from a baseline.
 * As JSON it is {"ARCHITECTURE": {"PROBLEM TYPE": [SOLUTIONS, SIZES]}}. */
#ifndef KG_ENGINE_COMPARE_INVENTORY_H
#define KG_ENGINE_COMPARE_INVENTORY_H

#include "validators/engine/model/report.h"

struct kg_stock {
    const char *architecture;
    const char *problem_type; /* NULL says only that the architecture is there */
    uint64_t solutions, sizes;
};

/* Adds to what is there. *inventory may be NULL at first. The names must be valid UTF-8. */
void kg_inventory_add(json_t **inventory, const struct kg_stock *stock);
/* Sorts the names, so that equal inventories are equal text. */
void kg_inventory_settle(json_t **inventory);

/* Sets report->changes and reports what was lost, unless either side has no inventory. */
void kg_inventory_compare(struct kg_report *report, json_t *before);
/* Reports that all of another part's inventory, which may be NULL, is gone from that place. */
void kg_inventory_lose(struct kg_report *report, json_t *lost, const char *place);
/* Adds a part's changes, which may be NULL, to its whole's. */
void kg_inventory_add_changes(struct kg_report *whole, const struct kg_inventory_changes *changes);

#endif
