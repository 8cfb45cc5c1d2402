#include "validators/formats/json_schema/evaluate.h"

#include <stdlib.h>

#include "validators/formats/json_schema/assertions.h"
#include "validators/formats/json_schema/children.h"
#include "validators/formats/json_schema/combinators.h"

enum {
    NUMBERS = 1 << KG_INT | 1 << KG_FLOAT,
    STRINGS = 1 << KG_STRING,
    ARRAYS = 1 << KG_LIST,
    OBJECTS = 1 << KG_MAP,
    ANY = (1 << KG_UNTYPED) - 1,
};

/* A keyword without a row is read by another: then, else, minContains, maxContains. */
static const struct {
    kg_visit_fn *holds;
    unsigned types; /* it lets every other type pass */
} keywords[KG_KEYWORDS_THAT_ASSERT] = {
    [KG_KEYWORD_TYPE] = { kg_assert_type, ANY },
    [KG_KEYWORD_CONST] = { kg_assert_listed, ANY },
    [KG_KEYWORD_ENUM] = { kg_assert_listed, ANY },
    [KG_KEYWORD_MINIMUM] = { kg_assert_bound, NUMBERS },
    [KG_KEYWORD_MAXIMUM] = { kg_assert_bound, NUMBERS },
    [KG_KEYWORD_EXCLUSIVE_MINIMUM] = { kg_assert_bound, NUMBERS },
    [KG_KEYWORD_EXCLUSIVE_MAXIMUM] = { kg_assert_bound, NUMBERS },
    [KG_KEYWORD_MULTIPLE_OF] = { kg_assert_multiple, NUMBERS },
    [KG_KEYWORD_MIN_LENGTH] = { kg_assert_size, STRINGS },
    [KG_KEYWORD_MAX_LENGTH] = { kg_assert_size, STRINGS },
    [KG_KEYWORD_PATTERN] = { kg_assert_pattern, STRINGS },
    [KG_KEYWORD_MIN_ITEMS] = { kg_assert_size, ARRAYS },
    [KG_KEYWORD_MAX_ITEMS] = { kg_assert_size, ARRAYS },
    [KG_KEYWORD_MIN_PROPERTIES] = { kg_assert_size, OBJECTS },
    [KG_KEYWORD_MAX_PROPERTIES] = { kg_assert_size, OBJECTS },
    [KG_KEYWORD_REQUIRED] = { kg_assert_required, OBJECTS },
    [KG_KEYWORD_DEPENDENT_REQUIRED] = { kg_assert_dependent_required, OBJECTS },
    [KG_KEYWORD_UNIQUE_ITEMS] = { kg_assert_unique, ARRAYS },
    [KG_KEYWORD_PREFIX_ITEMS] = { kg_children_prefix_items, ARRAYS },
    [KG_KEYWORD_ITEMS] = { kg_children_items, ARRAYS },
    [KG_KEYWORD_CONTAINS] = { kg_children_contains, ARRAYS },
    [KG_KEYWORD_PROPERTIES] = { kg_children_properties, OBJECTS },
    [KG_KEYWORD_PATTERN_PROPERTIES] = { kg_children_pattern_properties, OBJECTS },
    [KG_KEYWORD_ADDITIONAL_PROPERTIES] = { kg_children_additional_properties, OBJECTS },
    [KG_KEYWORD_PROPERTY_NAMES] = { kg_children_property_names, OBJECTS },
    [KG_KEYWORD_REF] = { kg_combine_ref, ANY },
    [KG_KEYWORD_DYNAMIC_REF] = { kg_combine_dynamic_ref, ANY },
    [KG_KEYWORD_DEPENDENT_SCHEMAS] = { kg_combine_dependent_schemas, OBJECTS },
    [KG_KEYWORD_ALL_OF] = { kg_combine_all_of, ANY },
    [KG_KEYWORD_ANY_OF] = { kg_combine_any_of, ANY },
    [KG_KEYWORD_ONE_OF] = { kg_combine_one_of, ANY },
    [KG_KEYWORD_NOT] = { kg_combine_not, ANY },
    [KG_KEYWORD_IF] = { kg_combine_if, ANY },
    [KG_KEYWORD_UNEVALUATED_ITEMS] = { kg_children_unevaluated, ARRAYS },
    [KG_KEYWORD_UNEVALUATED_PROPERTIES] = { kg_children_unevaluated, OBJECTS },
};

static bool run_steps(const struct kg_visit *visit)
{
    bool valid = true;

    for (size_t i = 0; i < visit->subschema->count && kg_visit_goes_on(visit, valid); i++) {
        const struct kg_schema_step *step = &visit->subschema->steps[i];
        if (keywords[step->keyword].types >> visit->type & 1)
            valid &= keywords[step->keyword].holds(visit, step);
    }
    return valid;
}

/* An unevaluated keyword sees what its own subschema evaluated, and not what the outer ones did. */
static bool run_steps_with_own_marks(struct kg_visit *visit)
{
    bool *outer_marks = visit->evaluated;
    size_t size = visit->node->size;

    visit->evaluated = kg_memory_alloc(size + 1, sizeof *visit->evaluated);
    bool valid = run_steps(visit);
    for (size_t i = 0; outer_marks && i < size; i++)
        outer_marks[i] |= visit->evaluated[i];
    free(visit->evaluated);
    visit->evaluated = outer_marks;
    return valid;
}

static bool run(struct kg_visit *visit)
{
    const struct kg_subschema *subschema = visit->subschema;

    visit->type = kg_node_type(visit->node);
    bool asks = (visit->type == KG_LIST && subschema->step_of[KG_KEYWORD_UNEVALUATED_ITEMS]) ||
                (visit->type == KG_MAP && subschema->step_of[KG_KEYWORD_UNEVALUATED_PROPERTIES]);
    size_t marks = asks || visit->evaluated ? visit->node->size : 0;

    if (visit->depth == KG_SCHEMA_MAX_DEPTH)
        return kg_visit_give_up(visit, subschema->node, "its references nest too deeply");
    if (!kg_visit_spend(visit, KG_VISIT_STEPS * (1 + subschema->count) + marks))
        return false;
    if (subschema->is_false)
        return KG_VISIT_FAIL(visit, NULL, "the schema allows nothing here, found @",
                             { visit->node }, .keyword = "false");
    return asks ? run_steps_with_own_marks(visit) : run_steps(visit);
}

bool kg_schema_evaluate(const struct kg_visit *outer, struct kg_visit *visit)
{
    visit->validation = outer->validation;
    visit->outer = outer;
    visit->depth = outer->depth + 1;
    visit->is_quiet |= outer->is_quiet;
    return run(visit);
}

enum kg_result kg_schema_validate(const struct kg_schema *schema, const struct kg_node *instance,
                                  kg_schema_item_fn *fn, void *context, struct kg_error *err)
{
    static const struct kg_node null = { .text = "", .tag = KG_NULL };
    struct kg_validation validation = { .schema = schema,
                                        .instance = instance ? instance : &null,
                                        .fn = fn,
                                        .context = context,
                                        .err = err };
    struct kg_visit visit = { .validation = &validation,
                              .subschema = schema->subschemas.items[0],
                              .node = validation.instance };

    run(&visit);
    kg_arena_free(&validation.texts);
    kg_buffer_free(&validation.key);
    return validation.is_unusable ? KG_FAILED : KG_OK;
}
