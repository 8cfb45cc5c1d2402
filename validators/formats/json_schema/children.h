/* The keywords that apply subschemas to the items of an array or the members of an object. */
#ifndef KG_FORMATS_JSON_SCHEMA_CHILDREN_H
#define KG_FORMATS_JSON_SCHEMA_CHILDREN_H

#include "validators/formats/json_schema/visit.h"

kg_visit_fn kg_children_prefix_items;
kg_visit_fn kg_children_items;
kg_visit_fn kg_children_contains;
kg_visit_fn kg_children_properties;
kg_visit_fn kg_children_pattern_properties;
kg_visit_fn kg_children_additional_properties;
kg_visit_fn kg_children_property_names;
kg_visit_fn kg_children_unevaluated;

#endif
