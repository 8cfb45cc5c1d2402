/* What the compiler and the evaluator of schemas share. */
#ifndef KG_FORMATS_JSON_SCHEMA_PRIVATE_H
#define KG_FORMATS_JSON_SCHEMA_PRIVATE_H

#include "validators/base/buffer.h"
#include "validators/base/map.h"
#include "validators/formats/json_schema/keyword.h"
#include "validators/formats/json_schema/schema.h"
#include "validators/formats/node.h"
#include "validators/formats/regex/regex.h"

/* uri.c: URI references, after RFC 3986. They are only names here. */

/* The absolute URI that `reference` means beside `base`, without its fragment. */
char *kg_uri_resolve(struct kg_arena *arena, const char *base, const char *reference);
/* Appends the text with each %XX turned into its byte. */
void kg_uri_append_decoded(struct kg_buffer *out, const char *text, size_t length);

/* meta.c: the draft's meta-schemas, made from the table of keywords, for a $ref that names one. */

/* NULL unless `uri` is the address of the meta-schema or of one vocabulary's. */
const struct kg_node *kg_schema_meta(struct kg_arena *arena, const char *uri);

/* registry.c: what a reference can name: the files, and the $ids and anchors in them. */
struct kg_schema_anchor {
    const struct kg_node *node;
    bool is_dynamic, is_ambiguous;
    const struct kg_subschema *compiled; /* the compiler's, for a dynamic one */
};

/* A file, or a schema with an $id inside one. */
struct kg_schema_resource {
    const char *uri; /* NULL if it is too long */
    const char *file_name, *file_uri;
    bool in_main_file;
    const struct kg_node *root;    /* NULL for a file that did not load */
    const struct kg_node *dialect; /* the $schema in force, or NULL */
    struct kg_map anchors;
    KG_VECTOR(struct kg_schema_anchor *) dynamic_anchors;
    bool is_entered;       /* the compiler's, */
    unsigned vocabularies; /* as is this: a bit for each one in use */
};

/* Set arena, zero the rest. */
struct kg_schema_registry {
    struct kg_arena *arena;
    struct kg_map by_uri;
    struct kg_map by_root;
    struct kg_map members; /* of the mappings that pointers have gone through */
};

struct kg_schema_target {
    const struct kg_node *node;
    struct kg_schema_resource *resource;
    const char *dynamic_anchor; /* its name, if the reference named one */
};

/* Takes in the files, whatever their faults, and returns the resource of files[index]. */
struct kg_schema_resource *kg_schema_registry_fill(struct kg_schema_registry *registry,
                                                   const struct kg_schema_file *files, size_t count,
                                                   size_t index);

/* The resource that a subschema belongs to, given that of the schema around it. */
struct kg_schema_resource *kg_schema_registry_owner(const struct kg_schema_registry *registry,
                                                    const struct kg_node *node,
                                                    struct kg_schema_resource *outer);

/* NULL on success; otherwise why the reference does not resolve. */
const char *kg_schema_registry_resolve(struct kg_schema_registry *registry,
                                       struct kg_schema_resource *from, const char *reference,
                                       struct kg_schema_target *target);

/* compiled.c: a schema as the compiler leaves it for evaluation. */

/* Subschemas being applied at once: ten for each level of the deepest document, in under 2 MB of
 * stack. */
enum { KG_SCHEMA_MAX_DEPTH = 2000 };

/* One keyword of one subschema, with its value. */
struct kg_schema_clause {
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
    const struct kg_node
        *entry_reference; /* the main file's reference that led out to it, or NULL */
    struct kg_schema_clause *clauses;
    size_t count;
    uint8_t clause_of[KG_KEYWORDS_THAT_ASSERT]; /* from 1; 0 when it lacks the keyword */
    bool is_false;
    size_t number; /* its place in the schema's list */
};

struct kg_schema {
    struct kg_arena arena;
    KG_VECTOR(struct kg_subschema *) subschemas; /* the root first */
    KG_VECTOR(struct kg_regex *) patterns;
    size_t size; /* subschemas, keywords and required names: the most that one value should meet */
};

static inline const struct kg_schema_clause *
kg_subschema_clause(const struct kg_subschema *subschema, enum kg_keyword keyword)
{
    return subschema->clause_of[keyword] ? &subschema->clauses[subschema->clause_of[keyword] - 1]
                                         : NULL;
}

/* Sets *err for a fault at a node of this subschema, and returns false. */
KG_PRINTF(4)
bool kg_subschema_fault(const struct kg_subschema *subschema, const struct kg_node *node,
                        struct kg_error *err, const char *format, ...);

/* cycle.c: finds references that come back to a subschema without having moved into the value. */

/* Definitions that nothing uses are left alone, and $dynamicRef is left to evaluation. */
bool kg_schema_is_free_of_cycles(const struct kg_schema *schema, struct kg_error *err);

/* visit.c: one subschema being applied to one value, and what every keyword needs for that. */

/* The work of one keyword, member or item, in the steps that kg_regex counts. */
enum { KG_VISIT_STEPS = 16 };

/* One call of kg_schema_validate. */
struct kg_validation {
    const struct kg_schema *schema;
    const struct kg_keyword_evaluator *evaluators; /* by keyword */
    const struct kg_node *instance;
    kg_schema_item_fn *fn;
    void *context;
    struct kg_error *err;
    bool is_unusable; /* once set, no result means anything and nothing more is reported */
    uint64_t steps, max_steps, items, max_items;
    bool is_measured;      /* whether the two limits allow for the instance's size yet */
    struct kg_arena texts; /* emptied after each item */
    struct kg_buffer key;
};

struct kg_visit {
    struct kg_validation *validation;
    const struct kg_visit *outer;
    const struct kg_subschema *subschema;
    const struct kg_node *node;
    enum kg_type type;
    unsigned depth;
    bool is_quiet; /* only the verdict is wanted, so the first failure ends it */
    bool is_child; /* it is item or member `index` of the outer visit's value */
    size_t index;
    bool *evaluated; /* a flag for each item or member, or NULL if no keyword will ask */
};

/* Whether the keyword holds. One that fails has reported why, unless the visit is quiet. */
typedef bool kg_visit_fn(const struct kg_visit *visit, const struct kg_schema_clause *clause);

struct kg_keyword_evaluator {
    kg_visit_fn *holds;
    unsigned types; /* a bit for each; it lets every other type pass */
};

static inline bool kg_visit_goes_on(const struct kg_visit *visit, bool valid)
{
    return (valid || !visit->is_quiet) && !visit->validation->is_unusable;
}

static inline void kg_visit_mark(const struct kg_visit *visit, size_t index)
{
    if (visit->evaluated)
        visit->evaluated[index] = true;
}

/* False once the schema is unusable. */
bool kg_visit_count_steps(const struct kg_visit *visit, uint64_t steps);
/* Makes the schema unusable, blaming one of its nodes. Returns false. */
bool kg_visit_give_up(const struct kg_visit *visit, const struct kg_node *node, const char *why);
/* Whether the clause's pattern of that number is found in a string. */
bool kg_visit_search(const struct kg_visit *visit, const struct kg_schema_clause *clause,
                     size_t number, const struct kg_node *string);

/* Reports an item and returns false. In `format`, each @ stands for the next node of `nodes`, and
 * # for `number`; so nothing is put into words for a quiet visit. */
struct kg_visit_message {
    const char *format;
    const struct kg_node *nodes[2];
    size_t number;
    const struct kg_node *absent;
    const char *keyword; /* when it is not the clause's */
};
bool kg_visit_report(const struct kg_visit *visit, const struct kg_schema_clause *clause,
                     const struct kg_visit_message *words);

#define KG_VISIT_FAIL(visit, clause, ...)                                                          \
    kg_visit_report(visit, clause, &(struct kg_visit_message){ .format = __VA_ARGS__ })

/* evaluate.c: applies a subschema, keyword by keyword. */

/* The caller sets the subschema, the node and whichever of is_quiet, is_child, index and evaluated
 * apply; the rest follows from `outer`. */
bool kg_schema_evaluate(const struct kg_visit *outer, struct kg_visit *visit);

/* The same for a visit that is filled in already. */
bool kg_schema_apply(struct kg_visit *visit);

/* assertions.c: the keywords that judge a value by itself, with no subschema. */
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

/* children.c: the keywords that apply subschemas to the items of an array or the members of an
 * object. */
kg_visit_fn kg_children_prefix_items;
kg_visit_fn kg_children_items;
kg_visit_fn kg_children_contains;
kg_visit_fn kg_children_properties;
kg_visit_fn kg_children_pattern_properties;
kg_visit_fn kg_children_additional_properties;
kg_visit_fn kg_children_property_names;
kg_visit_fn kg_children_unevaluated;

/* combinators.c: the keywords that apply other subschemas to the same value. */
kg_visit_fn kg_combine_ref;
kg_visit_fn kg_combine_dynamic_ref;
kg_visit_fn kg_combine_dependent_schemas;
kg_visit_fn kg_combine_all_of;
kg_visit_fn kg_combine_any_of;
kg_visit_fn kg_combine_one_of;
kg_visit_fn kg_combine_not;
kg_visit_fn kg_combine_if;

#endif
