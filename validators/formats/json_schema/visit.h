/* One subschema being applied to one value, and what every keyword needs for that. */
#ifndef KG_FORMATS_JSON_SCHEMA_VISIT_H
#define KG_FORMATS_JSON_SCHEMA_VISIT_H

#include "validators/formats/json_schema/compiled.h"

/* The work of one keyword, member or item, in the steps that kg_regex counts. */
enum { KG_VISIT_STEPS = 16 };

/* One call of kg_schema_validate. */
struct kg_validation {
    const struct kg_schema *schema;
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
typedef bool kg_visit_fn(const struct kg_visit *visit, const struct kg_schema_step *step);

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
bool kg_visit_spend(const struct kg_visit *visit, uint64_t steps);
/* Makes the schema unusable, blaming one of its nodes. Returns false. */
bool kg_visit_give_up(const struct kg_visit *visit, const struct kg_node *node, const char *why);
/* Whether the step's pattern of that number is found in a string. */
bool kg_visit_search(const struct kg_visit *visit, const struct kg_schema_step *step, size_t number,
                     const struct kg_node *string);

/* Reports an item and returns false. In `format`, each @ stands for the next node of `nodes`, and
 * # for `number`; so nothing is put into words for a quiet visit. */
struct kg_visit_words {
    const char *format;
    const struct kg_node *nodes[2];
    size_t number;
    const struct kg_node *absent;
    const char *keyword; /* when it is not the step's */
};
bool kg_visit_report(const struct kg_visit *visit, const struct kg_schema_step *step,
                     const struct kg_visit_words *words);

#define KG_VISIT_FAIL(visit, step, ...)                                                            \
    kg_visit_report(visit, step, &(struct kg_visit_words){ .format = __VA_ARGS__ })

#endif
