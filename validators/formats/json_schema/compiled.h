/* A schema as the compiler leaves it for evaluation. */
#ifndef KG_FORMATS_JSON_SCHEMA_COMPILED_H
#define KG_FORMATS_JSON_SCHEMA_COMPILED_H

#include "validators/formats/json_schema/keyword.h"
#include "validators/formats/json_schema/registry.h"
#include "validators/formats/regex/regex.h"

/* Subschemas being applied at once: ten for each level of the deepest document, in under 2 MB of
 * stack. */
enum { KG_SCHEMA_MAX_DEPTH = 2000 };

/* One keyword of one subschema. */
struct kg_schema_step {
    enum kg_keyword keyword;
    const struct kg_node *value;
    struct kg_subschema **subschemas; /* those in the value, or the one it refers to */
    size_t count;
    struct kg_regex **patterns; /* one for pattern, one a member for patternProperties */
    struct kg_map index;        /* properties: subschemas by name; enum, const: values by key */
    unsigned types;             /* type: those allowed; enum, const: those of the values */
    double number;              /* the value, if it is one */
    const char *dynamic_anchor; /* $dynamicRef: the name to look for, unless it acts as $ref */
};

struct kg_subschema {
    const struct kg_node *node;
    struct kg_schema_resource *resource;
    const struct kg_node *entrance; /* the main file's reference that led out to it, or NULL */
    struct kg_schema_step *steps;
    size_t count;
    uint8_t step_of[KG_KEYWORDS_THAT_ASSERT]; /* from 1; 0 when it lacks the keyword */
    bool is_false;
    size_t number; /* its place in the schema's list */
};

struct kg_schema {
    struct kg_arena arena;
    KG_VECTOR(struct kg_subschema *) subschemas; /* the root first */
    KG_VECTOR(struct kg_regex *) patterns;
    size_t size; /* subschemas, keywords and required names: the most that one value should meet */
};

static inline const struct kg_schema_step *kg_subschema_step(const struct kg_subschema *subschema,
                                                             enum kg_keyword keyword)
{
    return subschema->step_of[keyword] ? &subschema->steps[subschema->step_of[keyword] - 1] : NULL;
}

/* Sets *err for a fault at a node of this subschema, and returns false. */
KG_PRINTF(4)
bool kg_subschema_fault(const struct kg_subschema *subschema, const struct kg_node *node,
                        struct kg_error *err, const char *format, ...);

#endif
