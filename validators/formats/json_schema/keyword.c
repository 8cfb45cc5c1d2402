#include "validators/formats/json_schema/keyword.h"

#include <math.h>

#include "validators/formats/number.h"

const struct kg_keyword_row kg_keywords[] = {
    [KG_KEYWORD_TYPE] = { "type", KG_VOCABULARY_VALIDATION, KG_TAKES_TYPES },
    [KG_KEYWORD_CONST] = { "const", KG_VOCABULARY_VALIDATION, KG_TAKES_ANYTHING },
    [KG_KEYWORD_ENUM] = { "enum", KG_VOCABULARY_VALIDATION, KG_TAKES_LIST },
    [KG_KEYWORD_MINIMUM] = { "minimum", KG_VOCABULARY_VALIDATION, KG_TAKES_NUMBER },
    [KG_KEYWORD_MAXIMUM] = { "maximum", KG_VOCABULARY_VALIDATION, KG_TAKES_NUMBER },
    [KG_KEYWORD_EXCLUSIVE_MINIMUM] = { "exclusiveMinimum", KG_VOCABULARY_VALIDATION,
                                       KG_TAKES_NUMBER },
    [KG_KEYWORD_EXCLUSIVE_MAXIMUM] = { "exclusiveMaximum", KG_VOCABULARY_VALIDATION,
                                       KG_TAKES_NUMBER },
    [KG_KEYWORD_MULTIPLE_OF] = { "multipleOf", KG_VOCABULARY_VALIDATION, KG_TAKES_DIVISOR },
    [KG_KEYWORD_MIN_LENGTH] = { "minLength", KG_VOCABULARY_VALIDATION, KG_TAKES_COUNT },
    [KG_KEYWORD_MAX_LENGTH] = { "maxLength", KG_VOCABULARY_VALIDATION, KG_TAKES_COUNT },
    [KG_KEYWORD_PATTERN] = { "pattern", KG_VOCABULARY_VALIDATION, KG_TAKES_STRING },
    [KG_KEYWORD_MIN_ITEMS] = { "minItems", KG_VOCABULARY_VALIDATION, KG_TAKES_COUNT },
    [KG_KEYWORD_MAX_ITEMS] = { "maxItems", KG_VOCABULARY_VALIDATION, KG_TAKES_COUNT },
    [KG_KEYWORD_MIN_PROPERTIES] = { "minProperties", KG_VOCABULARY_VALIDATION, KG_TAKES_COUNT },
    [KG_KEYWORD_MAX_PROPERTIES] = { "maxProperties", KG_VOCABULARY_VALIDATION, KG_TAKES_COUNT },
    [KG_KEYWORD_REQUIRED] = { "required", KG_VOCABULARY_VALIDATION, KG_TAKES_NAMES },
    [KG_KEYWORD_DEPENDENT_REQUIRED] = { "dependentRequired", KG_VOCABULARY_VALIDATION,
                                        KG_TAKES_NAMES_MAP },
    [KG_KEYWORD_UNIQUE_ITEMS] = { "uniqueItems", KG_VOCABULARY_VALIDATION, KG_TAKES_BOOLEAN },
    [KG_KEYWORD_PREFIX_ITEMS] = { "prefixItems", KG_VOCABULARY_APPLICATOR, KG_TAKES_SCHEMA_LIST },
    [KG_KEYWORD_ITEMS] = { "items", KG_VOCABULARY_APPLICATOR, KG_TAKES_SCHEMA },
    [KG_KEYWORD_CONTAINS] = { "contains", KG_VOCABULARY_APPLICATOR, KG_TAKES_SCHEMA },
    [KG_KEYWORD_PROPERTIES] = { "properties", KG_VOCABULARY_APPLICATOR, KG_TAKES_SCHEMA_MAP },
    [KG_KEYWORD_PATTERN_PROPERTIES] = { "patternProperties", KG_VOCABULARY_APPLICATOR,
                                        KG_TAKES_SCHEMA_MAP },
    [KG_KEYWORD_ADDITIONAL_PROPERTIES] = { "additionalProperties", KG_VOCABULARY_APPLICATOR,
                                           KG_TAKES_SCHEMA },
    [KG_KEYWORD_PROPERTY_NAMES] = { "propertyNames", KG_VOCABULARY_APPLICATOR, KG_TAKES_SCHEMA },
    [KG_KEYWORD_REF] = { "$ref", KG_VOCABULARY_CORE, KG_TAKES_STRING },
    [KG_KEYWORD_DYNAMIC_REF] = { "$dynamicRef", KG_VOCABULARY_CORE, KG_TAKES_STRING },
    [KG_KEYWORD_DEPENDENT_SCHEMAS] = { "dependentSchemas", KG_VOCABULARY_APPLICATOR,
                                       KG_TAKES_SCHEMA_MAP },
    [KG_KEYWORD_ALL_OF] = { "allOf", KG_VOCABULARY_APPLICATOR, KG_TAKES_SCHEMA_LIST },
    [KG_KEYWORD_ANY_OF] = { "anyOf", KG_VOCABULARY_APPLICATOR, KG_TAKES_SCHEMA_LIST },
    [KG_KEYWORD_ONE_OF] = { "oneOf", KG_VOCABULARY_APPLICATOR, KG_TAKES_SCHEMA_LIST },
    [KG_KEYWORD_NOT] = { "not", KG_VOCABULARY_APPLICATOR, KG_TAKES_SCHEMA },
    [KG_KEYWORD_IF] = { "if", KG_VOCABULARY_APPLICATOR, KG_TAKES_SCHEMA },
    [KG_KEYWORD_THEN] = { "then", KG_VOCABULARY_APPLICATOR, KG_TAKES_SCHEMA },
    [KG_KEYWORD_ELSE] = { "else", KG_VOCABULARY_APPLICATOR, KG_TAKES_SCHEMA },
    [KG_KEYWORD_MIN_CONTAINS] = { "minContains", KG_VOCABULARY_VALIDATION, KG_TAKES_COUNT },
    [KG_KEYWORD_MAX_CONTAINS] = { "maxContains", KG_VOCABULARY_VALIDATION, KG_TAKES_COUNT },
    [KG_KEYWORD_UNEVALUATED_ITEMS] = { "unevaluatedItems", KG_VOCABULARY_UNEVALUATED,
                                       KG_TAKES_SCHEMA },
    [KG_KEYWORD_UNEVALUATED_PROPERTIES] = { "unevaluatedProperties", KG_VOCABULARY_UNEVALUATED,
                                            KG_TAKES_SCHEMA },
    { "$id", KG_VOCABULARY_CORE, KG_TAKES_ID },
    { "$schema", KG_VOCABULARY_CORE, KG_TAKES_STRING },
    { "$anchor", KG_VOCABULARY_CORE, KG_TAKES_ANCHOR },
    { "$dynamicAnchor", KG_VOCABULARY_CORE, KG_TAKES_ANCHOR },
    { "$vocabulary", KG_VOCABULARY_CORE, KG_TAKES_BOOLEAN_MAP },
    { "$comment", KG_VOCABULARY_CORE, KG_TAKES_STRING },
    { "$defs", KG_VOCABULARY_CORE, KG_TAKES_SCHEMA_MAP },
    { "definitions", KG_VOCABULARY_CORE, KG_TAKES_SCHEMA_MAP },
    { "title", KG_VOCABULARY_META_DATA, KG_TAKES_STRING },
    { "description", KG_VOCABULARY_META_DATA, KG_TAKES_STRING },
    { "default", KG_VOCABULARY_META_DATA, KG_TAKES_ANYTHING },
    { "deprecated", KG_VOCABULARY_META_DATA, KG_TAKES_BOOLEAN },
    { "readOnly", KG_VOCABULARY_META_DATA, KG_TAKES_BOOLEAN },
    { "writeOnly", KG_VOCABULARY_META_DATA, KG_TAKES_BOOLEAN },
    { "examples", KG_VOCABULARY_META_DATA, KG_TAKES_LIST },
    { "format", KG_VOCABULARY_FORMAT, KG_TAKES_STRING },
    { "contentEncoding", KG_VOCABULARY_CONTENT, KG_TAKES_STRING },
    { "contentMediaType", KG_VOCABULARY_CONTENT, KG_TAKES_STRING },
    { "contentSchema", KG_VOCABULARY_CONTENT, KG_TAKES_SCHEMA },
    { 0 },
};

const char *const kg_vocabulary_names[KG_VOCABULARIES] = {
    "core", "applicator", "unevaluated", "validation", "meta-data", "format-annotation", "content",
};

const struct kg_keyword_row *kg_keyword_find(const struct kg_node *key)
{
    for (const struct kg_keyword_row *keyword = kg_keywords; keyword->name; keyword++) {
        if (kg_node_is_text(key, keyword->name))
            return keyword;
    }
    return NULL;
}

static unsigned types_named(const struct kg_node *name)
{
    static const struct {
        const char *name;
        unsigned types;
    } names[] = {
        { "null", 1U << KG_NULL },   { "boolean", 1U << KG_BOOL },
        { "integer", 1U << KG_INT }, { "number", 1U << KG_INT | 1U << KG_FLOAT },
        { "array", 1U << KG_LIST },  { "string", 1U << KG_STRING },
        { "object", 1U << KG_MAP },
    };

    for (size_t i = 0; i < KG_COUNT(names); i++) {
        if (kg_node_is_text(name, names[i].name))
            return names[i].types;
    }
    return 0;
}

unsigned kg_keyword_types(const struct kg_node *value)
{
    unsigned types = types_named(value);

    for (size_t i = 0; kg_node_item(value, i); i++) {
        if (!types_named(&value->items[i]))
            return 0;
        types |= types_named(&value->items[i]);
    }
    return types;
}

bool kg_keyword_is_whole(const struct kg_node *node)
{
    if (kg_node_type(node) != KG_FLOAT)
        return kg_node_type(node) == KG_INT;
    double value = kg_number_double(node);
    return isfinite(value) && value == floor(value);
}

static bool is_boolean(const struct kg_node *node)
{
    return kg_node_type(node) == KG_BOOL;
}

static bool is_names(const struct kg_node *node)
{
    for (size_t i = 0; kg_node_item(node, i); i++) {
        if (kg_node_type(&node->items[i]) != KG_STRING)
            return false;
    }
    return kg_node_is_list(node);
}

static bool is_map_of(const struct kg_node *node, bool (*fits)(const struct kg_node *))
{
    for (size_t i = 0; kg_node_is_map(node) && i < node->size; i++) {
        if (!fits(&node->members[i].value))
            return false;
    }
    return kg_node_is_map(node);
}

static bool is_divisor(const struct kg_node *node)
{
    double value = kg_number_double(node);
    return kg_number_is(node) && value > 0 && (isfinite(value) || kg_node_type(node) == KG_INT);
}

const char *kg_keyword_expects(const struct kg_keyword_row *keyword, const struct kg_node *value)
{
    switch (keyword->takes) {
    case KG_TAKES_ANYTHING:
        return NULL;
    case KG_TAKES_SCHEMA:
        if (keyword == &kg_keywords[KG_KEYWORD_ITEMS] && kg_node_is_list(value))
            return "one schema (a list of them is prefixItems in draft 2020-12)";
        return kg_node_is_map(value) || is_boolean(value) ? NULL : "an object or a boolean";
    case KG_TAKES_SCHEMA_LIST:
    case KG_TAKES_LIST:
        return kg_node_is_list(value) ? NULL : "an array";
    case KG_TAKES_SCHEMA_MAP:
        return kg_node_is_map(value) ? NULL : "an object";
    case KG_TAKES_STRING:
    case KG_TAKES_ID:
    case KG_TAKES_ANCHOR:
        return kg_node_type(value) == KG_STRING ? NULL : "a string";
    case KG_TAKES_BOOLEAN:
        return is_boolean(value) ? NULL : "a boolean";
    case KG_TAKES_BOOLEAN_MAP:
        return is_map_of(value, is_boolean) ? NULL : "an object of booleans";
    case KG_TAKES_NUMBER:
        return kg_number_is(value) && !isnan(kg_number_double(value)) ? NULL : "a number";
    case KG_TAKES_DIVISOR:
        return is_divisor(value) ? NULL : "a finite number above 0";
    case KG_TAKES_COUNT:
        return kg_keyword_is_whole(value) && kg_number_double(value) >= 0
                   ? NULL
                   : "an integer of 0 or more";
    case KG_TAKES_NAMES:
        return is_names(value) ? NULL : "an array of strings";
    case KG_TAKES_NAMES_MAP:
        return is_map_of(value, is_names) ? NULL : "an object of arrays of strings";
    case KG_TAKES_TYPES:
        break;
    }
    return kg_keyword_types(value) ? NULL
                                   : "null, boolean, integer, number, string, array or object in "
                                     "quotes, or an array of those";
}

const struct kg_node *kg_keyword_subschema(const struct kg_keyword_row *keyword,
                                           const struct kg_node *value, size_t index)
{
    if (keyword->takes == KG_TAKES_SCHEMA)
        return index == 0 ? value : NULL;
    if (keyword->takes == KG_TAKES_SCHEMA_LIST)
        return kg_node_item(value, index);
    if (keyword->takes == KG_TAKES_SCHEMA_MAP && kg_node_is_map(value) && index < value->size)
        return &value->members[index].value;
    return NULL;
}
