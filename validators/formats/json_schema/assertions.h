/* The keywords that judge a value by itself, with no subschema. */
#ifndef KG_FORMATS_JSON_SCHEMA_ASSERTIONS_H
#define KG_FORMATS_JSON_SCHEMA_ASSERTIONS_H

#include "validators/formats/json_schema/visit.h"

kg_visit_fn kg_assert_type;
kg_visit_fn kg_assert_listed; /* enum, const */
kg_visit_fn kg_assert_bound;
kg_visit_fn kg_assert_multiple;
kg_visit_fn kg_assert_size;
kg_visit_fn kg_assert_pattern;
kg_visit_fn kg_assert_required;
kg_visit_fn kg_assert_dependent_required;
kg_visit_fn kg_assert_unique;

/* Whether the visit's mapping has a string key equal to `name`. */
bool kg_assert_has_key(const struct kg_visit *visit, const struct kg_node *name);

#endif
