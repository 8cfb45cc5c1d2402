/* A report's `changes` as JSON. Each function takes and gives NULL for none. */
#ifndef KG_REPORT_JSON_CHANGES_H
#define KG_REPORT_JSON_CHANGES_H

#include "validators/engine/model/report.h"

json_t *kg_json_changes_write(const struct kg_inventory_changes *changes);
struct kg_inventory_changes *kg_json_changes_read(const json_t *json, struct kg_arena *arena);

#endif
