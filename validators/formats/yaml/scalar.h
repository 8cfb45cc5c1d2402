/* What a plain scalar means in YAML 1.1, as PyYAML reads it. */
#ifndef KG_FORMATS_YAML_SCALAR_H
#define KG_FORMATS_YAML_SCALAR_H

#include <stddef.h>

#include "validators/formats/type.h"

enum kg_yaml_dialect {
    KG_YAML_PYYAML,
    KG_YAML_TENSILE, /* only true, True, false and False are booleans */
};

enum kg_type kg_yaml_scalar_type(const char *text, size_t length, enum kg_yaml_dialect dialect);

/* Why text that has the form of that type still has no value, or NULL if it has one. */
const char *kg_yaml_scalar_fault(const char *text, size_t length, enum kg_type type);

#endif
