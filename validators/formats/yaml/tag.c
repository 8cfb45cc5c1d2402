#include "validators/formats/yaml/private.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "validators/base/text.h"
#include "validators/formats/yaml/scalar.h"

static const char standard_prefix[] = "tag:yaml.org,2002:";

static const struct tag {
    const char *name;
    enum kg_type written, type;
    bool holds_pairs;
} tags[] = {
    { "str", KG_STRING, KG_STRING, false },    { "int", KG_STRING, KG_INT, false },
    { "float", KG_STRING, KG_FLOAT, false },   { "bool", KG_STRING, KG_BOOL, false },
    { "null", KG_STRING, KG_NULL, false },     { "timestamp", KG_STRING, KG_DATE, false },
    { "binary", KG_STRING, KG_BINARY, false }, { "seq", KG_LIST, KG_LIST, false },
    { "omap", KG_LIST, KG_LIST, true },        { "pairs", KG_LIST, KG_LIST, true },
    { "map", KG_MAP, KG_MAP, false },          { "set", KG_MAP, KG_SET, false },
};

static bool holds_only_pairs(const struct kg_node *list)
{
    for (size_t i = 0; i < list->size; i++) {
        if (!kg_node_is_map(&list->items[i]) || list->items[i].size != 1)
            return false;
    }
    return true;
}

static bool scalar_fits(const struct kg_node *node, enum kg_type type, struct kg_arena *arena)
{
    char *text = kg_node_text(arena, node), *end = text;

    if (type == KG_STRING || type == KG_NULL || type == KG_BINARY)
        return true;
    for (char *c = text; *c && (type == KG_BOOL || type == KG_FLOAT); c++)
        *c = (char)tolower((unsigned char)*c);
    if (kg_yaml_scalar_type(text, strlen(text), KG_YAML_PYYAML) == type)
        return !kg_yaml_scalar_fault(text, strlen(text), type);
    /* Python's float() also takes 1 and 1e3, but no hexadecimal. */
    if (type == KG_FLOAT && !strpbrk(text, "x( "))
        strtod(text, &end);
    return end != text && !*end;
}

enum kg_result kg_yaml_tag_apply(struct kg_node *node, const char *tag, struct kg_arena *arena,
                                 struct kg_error *err)
{
    bool is_standard = kg_text_starts_with(tag, standard_prefix);
    const char *name = is_standard ? tag + strlen(standard_prefix) : tag;

    for (const struct tag *known = tags; is_standard && known < tags + KG_COUNT(tags); known++) {
        if (strcmp(known->name, name) != 0)
            continue;
        if (node->tag != known->written || (known->holds_pairs && !holds_only_pairs(node)) ||
            (node->tag == KG_STRING && !scalar_fits(node, known->type, arena)))
            return kg_error_at(err, node->line, node->column, "%s does not fit the tag !!%s",
                               kg_node_describe(arena, node), name);
        node->tag = known->type;
        return KG_OK;
    }
    return kg_error_at(err, node->line, node->column, "unknown tag %s%s", is_standard ? "!!" : "",
                       name);
}
