#include "validators/formats/json_schema/private.h"

#include <string.h>

#include "validators/base/text.h"
#include "validators/formats/json/json.h"

/* Single quotes stand for double ones. */
#define SCHEMA "{'$dynamicRef':'#meta'}"
#define NAMES "{'type':'array','uniqueItems':true,'items':{'type':'string'}}"
#define TYPE "{'enum':['null','boolean','integer','number','string','array','object']}"

static const char *const schema_for[] = {
    [KG_TAKES_ANYTHING] = "true",
    [KG_TAKES_SCHEMA] = SCHEMA,
    [KG_TAKES_SCHEMA_LIST] = "{'type':'array','minItems':1,'items':" SCHEMA "}",
    [KG_TAKES_SCHEMA_MAP] = "{'type':'object','additionalProperties':" SCHEMA "}",
    [KG_TAKES_STRING] = "{'type':'string'}",
    [KG_TAKES_ID] = "{'type':'string','not':{'type':'string','pattern':'(?s)#.'}}",
    [KG_TAKES_ANCHOR] = "{'type':'string','pattern':'(?a)^[A-Za-z_][\\\\w.-]*$'}",
    [KG_TAKES_BOOLEAN] = "{'type':'boolean'}",
    [KG_TAKES_BOOLEAN_MAP] = "{'type':'object','additionalProperties':{'type':'boolean'}}",
    [KG_TAKES_NUMBER] = "{'type':'number'}",
    [KG_TAKES_DIVISOR] = "{'type':'number','exclusiveMinimum':0}",
    [KG_TAKES_COUNT] = "{'type':'integer','minimum':0}",
    [KG_TAKES_LIST] = "{'type':'array'}",
    [KG_TAKES_NAMES] = NAMES,
    [KG_TAKES_NAMES_MAP] = "{'type':'object','additionalProperties':" NAMES "}",
    [KG_TAKES_TYPES] =
        "{'if':{'type':'array'},'then':{'minItems':1,'uniqueItems':true,'items':" TYPE "},"
        "'else':" TYPE "}",
};

static bool covers(const char *uri, enum kg_vocabulary vocabulary)
{
    const char prefix[] = KG_SCHEMA_DRAFT "meta/";

    return kg_text_equal(uri, KG_SCHEMA_DRAFT "schema") ||
           (kg_text_starts_with(uri, prefix) &&
            kg_text_equal(uri + strlen(prefix), kg_vocabulary_names[vocabulary]));
}

const struct kg_node *kg_schema_meta(struct kg_arena *arena, const char *uri)
{
    struct kg_texts properties = { 0 };
    struct kg_document document;
    struct kg_error err;

    for (const struct kg_keyword_row *keyword = kg_keywords; keyword->name; keyword++) {
        if (covers(uri, keyword->vocabulary))
            KG_PUSH(arena, &properties,
                    kg_arena_printf(arena, "'%s':%s", keyword->name, schema_for[keyword->takes]));
    }
    if (properties.count == 0)
        return NULL;
    char *text = kg_arena_printf(
        arena, "{'$dynamicAnchor':'meta','type':['object','boolean'],'properties':{%s}}",
        kg_text_join(arena, &properties, ","));
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    struct kg_json_options options = { 0 };
    return kg_json_load(text, strlen(text), options, arena, &document, &err) == KG_OK
               ? document.root
               : NULL;
}
