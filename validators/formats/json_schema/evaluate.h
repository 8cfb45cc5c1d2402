/* Applies a subschema, keyword by keyword. */
#ifndef KG_FORMATS_JSON_SCHEMA_EVALUATE_H
#define KG_FORMATS_JSON_SCHEMA_EVALUATE_H

#include "validators/formats/json_schema/visit.h"

/* The caller sets the subschema, the node and whichever of is_quiet, is_child, index and evaluated
 * apply; the rest follows from `outer`. */
bool kg_schema_evaluate(const struct kg_visit *outer, struct kg_visit *visit);

#endif
