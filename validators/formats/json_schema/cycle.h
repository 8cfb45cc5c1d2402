/* Finds references that come back to a subschema without having moved into the value. */
#ifndef KG_FORMATS_JSON_SCHEMA_CYCLE_H
#define KG_FORMATS_JSON_SCHEMA_CYCLE_H

#include "validators/formats/json_schema/compiled.h"

/* Definitions that nothing uses are left alone, and $dynamicRef is left to evaluation. */
bool kg_schema_is_free_of_cycles(const struct kg_schema *schema, struct kg_error *err);

#endif
