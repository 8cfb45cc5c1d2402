#include "validators/checkers/nki_dataset/family/private.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "validators/formats/json/json.h"
#include "validators/formats/number.h"
#include "validators/formats/yaml/yaml.h"

struct validation {
    struct kg_nki_family *family;
    enum kg_nki_rule rule;
    const char *path;
};

static void report_item(void *context, const struct kg_schema_item *item)
{
    const struct validation *validation = context;
    struct kg_buffer subject = { 0 };

    kg_buffer_printf(&subject, "%s %s%s%s", item->path, item->keyword, item->absent ? " " : "",
                     item->absent ? item->absent : "");
    struct kg_where where = { .path = validation->path,
                              .line = item->node->line,
                              .column = item->node->column,
                              .subject = subject.data };
    kg_check_report(validation->family->check, &kg_nki_rules[validation->rule], &where, "%s",
                    item->message);
    kg_buffer_free(&subject);
}

/* Results hold many floats, and most can be cleared without converting them. */
static bool is_finite(const struct kg_node *number)
{
    bool is_plain = number->size < DBL_MAX_10_EXP;

    for (size_t i = 0; is_plain && i < number->size; i++)
        is_plain = number->text[i] <= '9';
    return is_plain || isfinite(kg_number_double(number));
}

static bool find_non_finite(const struct kg_node *node, const struct kg_node **found)
{
    enum kg_type type = kg_node_type(node);

    for (size_t i = 0; (type == KG_LIST || type == KG_MAP) && i < node->size; i++) {
        if (find_non_finite(type == KG_LIST ? &node->items[i] : &node->members[i].value, found))
            return true;
    }
    *found = node;
    return type == KG_FLOAT && !is_finite(node);
}

static void examine(struct kg_nki_family *family, const char *name,
                    const struct kg_document *document, enum kg_nki_kind kind,
                    enum kg_nki_rule rule)
{
    struct validation validation = { family, rule, kg_nki_where(family, name, NULL).path };
    const struct kg_node *non_finite;

    if (!family->runaways.schemas[kind] &&
        !kg_nki_schemas_validate(family->schemas, kind, document->root, report_item, &validation))
        family->runaways.schemas[kind] = true;
    if (document->duplicate_key)
        kg_nki_report(family, KG_NKI_DUPLICATE_KEY, name, document->duplicate_key,
                      "the key %s is written twice, and the last value counts",
                      kg_node_describe(family->arena, document->duplicate_key));
    if (find_non_finite(document->root, &non_finite))
        kg_nki_report(family, KG_NKI_NON_FINITE_NUMBER, name, non_finite,
                      "%s is not a finite number", kg_node_describe(family->arena, non_finite));
}

const struct kg_node *kg_nki_load_mapping(struct kg_nki_family *family, struct kg_nki_file *file,
                                          enum kg_nki_kind kind, struct kg_arena *arena)
{
    const char *name = file->entry.name;
    struct kg_document document;
    struct kg_error err;

    if (!kg_nki_read(family, file))
        return NULL;
    /* The nodes point into the text, and other files are read while they are in use. */
    const char *text = kg_arena_strndup(arena, family->text->data, family->text->length);
    if (kg_yaml_load(text, family->text->length, (struct kg_yaml_options){ 0 }, arena, &document,
                     &err) != KG_OK) {
        kg_check_report_input(family->check, KG_INPUT_INVALID_YAML,
                              kg_nki_where(family, name, NULL).path, &err);
        return NULL;
    }
    examine(family, name, &document, kind,
            kind == KG_NKI_KIND_FAMILY ? KG_NKI_FAMILY_SCHEMA : KG_NKI_MANIFEST_SCHEMA);
    if (kg_node_is_map(document.root))
        return document.root;
    kg_nki_report(family, KG_NKI_MALFORMED, name, document.root,
                  "the document must be a mapping; found %s", kg_node_type_name(document.root));
    return NULL;
}

void kg_nki_check_result(struct kg_nki_family *family, struct kg_nki_file *file,
                         enum kg_nki_kind kind, enum kg_nki_rule rule, struct kg_arena *arena)
{
    const char *name = file->entry.name;
    struct kg_document document;
    struct kg_error err;

    if (!kg_nki_read(family, file))
        return;
    if (kg_json_load(family->text->data, family->text->length, (struct kg_json_options){ 0 }, arena,
                     &document, &err) == KG_OK) {
        examine(family, name, &document, kind, rule);
    } else if (rule == KG_NKI_OTHER_HOST_RESULT) {
        kg_nki_report(family, rule, name,
                      &(struct kg_node){ .line = err.line, .column = err.column }, "%s",
                      err.message);
        kg_nki_skip(family, name, KG_NKI_OTHER_HOST_RESULT, KG_NKI_NON_FINITE_NUMBER);
    } else {
        kg_check_report_input(family->check, KG_INPUT_INVALID_JSON,
                              kg_nki_where(family, name, NULL).path, &err);
    }
}
