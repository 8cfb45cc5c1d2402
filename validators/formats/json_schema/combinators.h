/* The keywords that apply other subschemas to the same value. */
#ifndef KG_FORMATS_JSON_SCHEMA_COMBINATORS_H
#define KG_FORMATS_JSON_SCHEMA_COMBINATORS_H

#include "validators/formats/json_schema/visit.h"

kg_visit_fn kg_combine_ref;
kg_visit_fn kg_combine_dynamic_ref;
kg_visit_fn kg_combine_dependent_schemas;
kg_visit_fn kg_combine_all_of;
kg_visit_fn kg_combine_any_of;
kg_visit_fn kg_combine_one_of;
kg_visit_fn kg_combine_not;
kg_visit_fn kg_combine_if;

#endif
