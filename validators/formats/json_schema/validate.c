/* Validates an instance, with the function for each keyword. */
#include "validators/formats/json_schema/private.h"

enum {
    NUMBERS = 1 << KG_INT | 1 << KG_FLOAT,
    STRINGS = 1 << KG_STRING,
    ARRAYS = 1 << KG_LIST,
    OBJECTS = 1 << KG_MAP,
    ANY = (1 << KG_UNTYPED) - 1,
};

/* A keyword without a row is read by another: then, else, minContains, maxContains. */
static const struct kg_keyword_evaluator evaluators[KG_KEYWORDS_THAT_ASSERT] = {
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

enum kg_result kg_schema_validate(const struct kg_schema *schema, const struct kg_node *instance,
                                  kg_schema_item_fn *fn, void *context, struct kg_error *err)
{
    static const struct kg_node null = { .text = "", .tag = KG_NULL };
    struct kg_validation validation = { .schema = schema,
                                        .evaluators = evaluators,
                                        .instance = instance ? instance : &null,
                                        .fn = fn,
                                        .context = context,
                                        .err = err };
    struct kg_visit visit = { .validation = &validation,
                              .subschema = schema->subschemas.items[0],
                              .node = validation.instance };

    kg_schema_apply(&visit);
    kg_arena_free(&validation.texts);
    kg_buffer_free(&validation.key);
    return validation.is_unusable ? KG_FAILED : KG_OK;
}
