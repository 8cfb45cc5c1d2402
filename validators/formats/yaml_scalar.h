/* What a plain scalar means in YAML 1.1, as PyYAML reads it. */
#ifndef KG_FORMATS_YAML_SCALAR_H
#define KG_FORMATS_YAML_SCALAR_H

#include "validators/formats/number.h"

enum kg_yaml_dialect {
    KG_YAML_PYYAML,
    KG_YAML_TENSILE, /* only true, True, false and False are booleans */
};

enum kg_type kg_yaml_scalar_type(const char *text, size_t length, enum kg_yaml_dialect dialect);

/* Why text that has the form of that type still has no value, or NULL if it has one. */
const char *kg_yaml_scalar_fault(const char *text, size_t length, enum kg_type type);

/* A quick test that passes every such text, and few others. The text is not empty. */
static inline bool kg_yaml_scalar_may_have_fault(const char *text, size_t length)
{
    bool long_number = length >= sizeof "YYYY-MM-DD" - 1 &&
                       (text[sizeof "YYYY" - 1] == '-' || length > KG_MAX_INTEGER_DIGITS);
    return *text <= '9' && (long_number || text[length - 1] == '_');
}

#endif
