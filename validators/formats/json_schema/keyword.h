/* The keywords of draft 2020-12, and what each takes as its value. */
#ifndef KG_FORMATS_JSON_SCHEMA_KEYWORD_H
#define KG_FORMATS_JSON_SCHEMA_KEYWORD_H

#include "validators/formats/node.h"

#define KG_SCHEMA_DRAFT "https://json-schema.org/draft/2020-12/"

enum kg_vocabulary {
    KG_VOCABULARY_CORE,
    KG_VOCABULARY_APPLICATOR,
    KG_VOCABULARY_UNEVALUATED,
    KG_VOCABULARY_VALIDATION,
    KG_VOCABULARY_META_DATA,
    KG_VOCABULARY_FORMAT,
    KG_VOCABULARY_CONTENT,
    KG_VOCABULARIES,
};

enum kg_takes {
    KG_TAKES_ANYTHING,
    KG_TAKES_SCHEMA,
    KG_TAKES_SCHEMA_LIST,
    KG_TAKES_SCHEMA_MAP,
    KG_TAKES_STRING,
    KG_TAKES_ID,
    KG_TAKES_ANCHOR,
    KG_TAKES_BOOLEAN,
    KG_TAKES_BOOLEAN_MAP,
    KG_TAKES_NUMBER,
    KG_TAKES_DIVISOR,
    KG_TAKES_COUNT,
    KG_TAKES_LIST,
    KG_TAKES_NAMES,
    KG_TAKES_NAMES_MAP,
    KG_TAKES_TYPES,
};

/* In the order of evaluation: cheap ones first, and the unevaluated ones after all they rely on. */
enum kg_keyword {
    KG_KEYWORD_TYPE,
    KG_KEYWORD_CONST,
    KG_KEYWORD_ENUM,
    KG_KEYWORD_MINIMUM,
    KG_KEYWORD_MAXIMUM,
    KG_KEYWORD_EXCLUSIVE_MINIMUM,
    KG_KEYWORD_EXCLUSIVE_MAXIMUM,
    KG_KEYWORD_MULTIPLE_OF,
    KG_KEYWORD_MIN_LENGTH,
    KG_KEYWORD_MAX_LENGTH,
    KG_KEYWORD_PATTERN,
    KG_KEYWORD_MIN_ITEMS,
    KG_KEYWORD_MAX_ITEMS,
    KG_KEYWORD_MIN_PROPERTIES,
    KG_KEYWORD_MAX_PROPERTIES,
    KG_KEYWORD_REQUIRED,
    KG_KEYWORD_DEPENDENT_REQUIRED,
    KG_KEYWORD_UNIQUE_ITEMS,
    KG_KEYWORD_PREFIX_ITEMS,
    KG_KEYWORD_ITEMS,
    KG_KEYWORD_CONTAINS,
    KG_KEYWORD_PROPERTIES,
    KG_KEYWORD_PATTERN_PROPERTIES,
    KG_KEYWORD_ADDITIONAL_PROPERTIES,
    KG_KEYWORD_PROPERTY_NAMES,
    /* From here to KG_KEYWORD_ELSE, subschemas apply to the very same value. */
    KG_KEYWORD_REF,
    KG_KEYWORD_DYNAMIC_REF,
    KG_KEYWORD_DEPENDENT_SCHEMAS,
    KG_KEYWORD_ALL_OF,
    KG_KEYWORD_ANY_OF,
    KG_KEYWORD_ONE_OF,
    KG_KEYWORD_NOT,
    KG_KEYWORD_IF,
    KG_KEYWORD_THEN,
    KG_KEYWORD_ELSE,
    KG_KEYWORD_MIN_CONTAINS,
    KG_KEYWORD_MAX_CONTAINS,
    KG_KEYWORD_UNEVALUATED_ITEMS,
    KG_KEYWORD_UNEVALUATED_PROPERTIES,
    KG_KEYWORDS_THAT_ASSERT, /* the table goes on with those that do not */
};

struct kg_keyword_row {
    const char *name;
    enum kg_vocabulary vocabulary;
    enum kg_takes takes;
};

/* Ends with a NULL name. */
extern const struct kg_keyword_row kg_keywords[];
extern const char *const kg_vocabulary_names[KG_VOCABULARIES];

/* NULL for an unknown keyword. */
const struct kg_keyword_row *kg_keyword_find(const struct kg_node *key);
/* NULL if the value will do; otherwise what it must be. Subschemas are not looked into. */
const char *kg_keyword_expects(const struct kg_keyword_row *keyword, const struct kg_node *value);
/* The subschemas in a keyword's value, one by one; NULL after the last. */
const struct kg_node *kg_keyword_subschema(const struct kg_keyword_row *keyword,
                                           const struct kg_node *value, size_t index);
/* A bit for each enum kg_type that a value of `type` allows; 0 if it has an unknown name. */
unsigned kg_keyword_types(const struct kg_node *value);
/* An integer, or a float such as 3.0. */
bool kg_keyword_is_whole(const struct kg_node *node);

#endif
