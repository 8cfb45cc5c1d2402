#include "validators/checkers/nki_dataset/schemas.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "validators/checkers/nki_dataset/root.h"
#include "validators/checkers/nki_dataset/rules.h"
#include "validators/checkers/nki_dataset/size_limits.h"
#include "validators/formats/json/json.h"

static const char any_result[] = "{\"type\":[\"object\",\"array\"]}";

static const struct kind {
    const char *name, *file, *builtin;
    enum kg_nki_rule rule;
} kinds[KG_NKI_KINDS] = {
    { "family", "family.schema.json",
      "{\"type\":\"object\",\"required\":[\"family\"],"
      "\"properties\":{\"family\":{\"type\":\"string\"},\"shapes\":{\"type\":\"array\"}}}",
      KG_NKI_FAMILY_SCHEMA },
    { "manifest", "manifest.schema.json",
      "{\"type\":\"object\",\"required\":[\"id\",\"family\",\"version\",\"port\",\"entry\"]}",
      KG_NKI_MANIFEST_SCHEMA },
    { "parity", "parity.schema.json", any_result, KG_NKI_RESULT_SCHEMA },
    { "timing", "timing.schema.json", any_result, KG_NKI_RESULT_SCHEMA },
    { "multicore", "multicore.schema.json", any_result, KG_NKI_RESULT_SCHEMA },
};

struct kg_nki_schemas {
    struct kg_check *check;
    struct kg_tree folder;
    struct kg_arena arena;
    KG_VECTOR(struct kg_schema_file) files; /* every .json file: a reference may name any */
    struct kg_schema *compiled[KG_NKI_KINDS];
    struct kg_texts builtin_kinds;

    pthread_mutex_t lock;
    struct kg_error faults[KG_NKI_KINDS]; /* an empty message for none */
};

static const char *path_of(struct kg_nki_schemas *schemas, const char *name)
{
    struct kg_tree file = kg_tree_at(&schemas->folder, &schemas->arena, name);
    return kg_nki_path_of(schemas->check, &file);
}

static void skip_rules_of(struct kg_nki_schemas *schemas, const struct kind *kind)
{
    kg_check_skipped(schemas->check, &kg_nki_rules[kind->rule], NULL, NULL);
    if (kind->rule == KG_NKI_RESULT_SCHEMA)
        kg_check_skipped(schemas->check, &kg_nki_rules[KG_NKI_OTHER_HOST_RESULT], NULL, NULL);
}

static void report_fault(struct kg_nki_schemas *schemas, const struct kind *kind,
                         const struct kg_rule *rule, const struct kg_error *fault)
{
    struct kg_where where = { .path = path_of(schemas, kind->file) };

    if (strcmp(where.path, ".") != 0) {
        where.line = fault->line;
        where.column = fault->column;
        kg_check_report(schemas->check, rule, &where, "%s", fault->message);
    } else if (fault->line) {
        kg_check_report(schemas->check, rule, &where, "%s:%u:%u: %s", kind->file, fault->line,
                        fault->column, fault->message);
    } else {
        kg_check_report(schemas->check, rule, &where, "%s: %s", kind->file, fault->message);
    }
    skip_rules_of(schemas, kind);
}

static const struct kg_node *parse(struct kg_nki_schemas *schemas, const char *text, size_t length,
                                   struct kg_error *err)
{
    struct kg_document document;
    enum kg_result result =
        kg_json_load(text, length, (struct kg_json_options){ 0 }, &schemas->arena, &document, err);
    return result == KG_OK ? document.root : NULL;
}

static void load_file(struct kg_nki_schemas *schemas, const char *name)
{
    const struct kg_rule *rule = &kg_input_rules[KG_INPUT_UNREADABLE];
    struct kg_schema_file file = { .name = name };
    struct kg_buffer text = { 0 };
    struct kg_error err;

    if (kg_tree_read(&schemas->folder, name, KG_NKI_MAX_PARSED_BYTES, &text, &err) == KG_OK) {
        rule = &kg_nki_rules[KG_NKI_BAD_SCHEMA];
        file.root = parse(schemas, kg_arena_copy(&schemas->arena, text.data, text.length),
                          text.length, &err);
    }
    kg_buffer_free(&text);
    KG_PUSH(&schemas->arena, &schemas->files, file);
    for (const struct kind *kind = kinds; !file.root && kind < kinds + KG_NKI_KINDS; kind++) {
        if (strcmp(kind->file, name) == 0)
            report_fault(schemas, kind, rule, &err);
    }
}

static void load_files(struct kg_nki_schemas *schemas)
{
    struct kg_entries entries;
    struct kg_error err;

    if (kg_tree_list(&schemas->folder, ".", &schemas->arena, &entries, &err) == KG_FAILED)
        kg_check_report(schemas->check, &kg_input_rules[KG_INPUT_UNREADABLE],
                        &(struct kg_where){ .path = path_of(schemas, ".") },
                        "the schema folder: %s", err.message);
    for (size_t i = 0; i < entries.count; i++) {
        if (kg_text_ends_with(entries.items[i].name, ".json"))
            load_file(schemas, entries.items[i].name);
    }
}

static struct kg_schema *compile(struct kg_nki_schemas *schemas, const struct kind *kind)
{
    const struct kg_schema_file *files = schemas->files.items;
    struct kg_error err;

    for (size_t i = 0; i < schemas->files.count; i++) {
        if (!files[i].root || strcmp(files[i].name, kind->file) != 0)
            continue;
        struct kg_schema *schema = kg_schema_new(files, schemas->files.count, i, &err);
        if (schema)
            return schema;
        report_fault(schemas, kind, &kg_nki_rules[KG_NKI_BAD_SCHEMA], &err);
    }
    struct kg_schema_file builtin = { kind->file,
                                      parse(schemas, kind->builtin, strlen(kind->builtin), &err) };
    KG_PUSH(&schemas->arena, &schemas->builtin_kinds, kind->name);
    skip_rules_of(schemas, kind);
    return kg_schema_new(kg_arena_copy(&schemas->arena, &builtin, sizeof builtin), 1, 0, &err);
}

struct kg_nki_schemas *kg_nki_schemas_new(struct kg_check *check, const struct kg_tree *folder)
{
    struct kg_nki_schemas *schemas = kg_memory_alloc(1, sizeof *schemas);

    schemas->check = check;
    schemas->folder = *folder;
    pthread_mutex_init(&schemas->lock, NULL);
    load_files(schemas);
    for (size_t kind = 0; kind < KG_NKI_KINDS; kind++)
        schemas->compiled[kind] = compile(schemas, &kinds[kind]);
    if (schemas->builtin_kinds.count)
        kg_check_report(check, &kg_nki_rules[KG_NKI_BUILTIN_SCHEMA],
                        &(struct kg_where){ .path = "." },
                        "the dataset has no usable schema for %s",
                        kg_text_join(&schemas->arena, &schemas->builtin_kinds, ", "));
    return schemas;
}

const char *kg_nki_schemas_origin(const struct kg_nki_schemas *schemas)
{
    size_t count = schemas->builtin_kinds.count;
    return count == 0 ? "tree" : count == KG_NKI_KINDS ? "builtin" : "mixed";
}

/* Any order will do, so long as the fault that is kept does not depend on the threads. */
static bool precedes(const struct kg_error *a, const struct kg_error *b)
{
    if (a->line != b->line)
        return a->line < b->line;
    return a->column != b->column ? a->column < b->column : strcmp(a->message, b->message) < 0;
}

bool kg_nki_schemas_validate(struct kg_nki_schemas *schemas, enum kg_nki_kind kind,
                             const struct kg_node *instance, kg_schema_item_fn *fn, void *context)
{
    struct kg_error err, *kept = &schemas->faults[kind];

    if (kg_schema_validate(schemas->compiled[kind], instance, fn, context, &err) == KG_OK)
        return true;
    pthread_mutex_lock(&schemas->lock);
    if (!*kept->message || precedes(&err, kept))
        *kept = err;
    pthread_mutex_unlock(&schemas->lock);
    return false;
}

void kg_nki_schemas_finish(struct kg_nki_schemas *schemas)
{
    for (size_t kind = 0; kind < KG_NKI_KINDS; kind++) {
        if (*schemas->faults[kind].message)
            report_fault(schemas, &kinds[kind], &kg_nki_rules[KG_NKI_BAD_SCHEMA],
                         &schemas->faults[kind]);
        kg_schema_free(schemas->compiled[kind]);
    }
    pthread_mutex_destroy(&schemas->lock);
    kg_arena_free(&schemas->arena);
    free(schemas);
}
