/* Subschemas are listed as they are met and compiled in turn, so references cause no recursion. */
#include "validators/formats/equality.h"
#include "validators/formats/json_schema/private.h"
#include "validators/formats/number.h"

struct compiler {
    struct kg_schema *schema;
    struct kg_arena *arena;
    struct kg_schema_registry registry;
    struct kg_map by_node, by_pattern;
    struct kg_error *err;
};

static struct kg_subschema *subschema_for(struct compiler *compiler, const struct kg_node *node,
                                          struct kg_schema_resource *outer,
                                          const struct kg_node *entry_reference)
{
    void **slot = kg_map_slot(&compiler->by_node, compiler->arena, &node, sizeof node);

    if (!*slot) {
        struct kg_subschema *subschema = kg_arena_alloc(compiler->arena, 1, sizeof *subschema);
        subschema->node = node;
        subschema->resource = kg_schema_registry_owner(&compiler->registry, node, outer);
        subschema->entry_reference = outer->in_main_file ? NULL : entry_reference;
        subschema->number = compiler->schema->subschemas.count;
        KG_PUSH(compiler->arena, &compiler->schema->subschemas, subschema);
        *slot = subschema;
    }
    return *slot;
}

/* The $vocabulary of the resource's meta-schema, if that is among the files. */
static const struct kg_node *declared_vocabularies(struct compiler *compiler,
                                                   struct kg_schema_resource *resource)
{
    const char *dialect = kg_node_string(compiler->arena, resource->dialect);
    struct kg_schema_target meta;

    if (!dialect || kg_schema_registry_resolve(&compiler->registry, resource, dialect, &meta))
        return NULL;
    return kg_node_get(meta.node, "$vocabulary");
}

static unsigned vocabulary_bit(struct kg_arena *arena, const struct kg_node *uri)
{
    for (unsigned i = 0; i < KG_VOCABULARIES; i++) {
        if (kg_node_is_text(
                uri, kg_arena_printf(arena, KG_SCHEMA_DRAFT "vocab/%s", kg_vocabulary_names[i])))
            return 1U << i;
    }
    return 0;
}

static bool enter_resource(struct compiler *compiler, const struct kg_subschema *subschema)
{
    struct kg_schema_resource *resource = subschema->resource;

    if (!resource->uri)
        return kg_subschema_fault(subschema, resource->root, compiler->err, "the $id is too long");
    resource->is_entered = true;
    for (size_t i = 0; i < resource->dynamic_anchors.count; i++) {
        struct kg_schema_anchor *anchor = resource->dynamic_anchors.items[i];
        if (anchor->is_ambiguous)
            return kg_subschema_fault(subschema, anchor->node, compiler->err,
                                      "another schema has the same $dynamicAnchor");
        anchor->compiled =
            subschema_for(compiler, anchor->node, resource, subschema->entry_reference);
    }

    const struct kg_node *declared = declared_vocabularies(compiler, resource);
    resource->vocabularies = kg_node_is_map(declared) ? 1U << KG_VOCABULARY_CORE : ~0U;
    for (size_t i = 0; kg_node_is_map(declared) && i < declared->size; i++) {
        const struct kg_member *member = &declared->members[i];
        unsigned bit = vocabulary_bit(compiler->arena, &member->key);
        if (!bit && kg_node_truthy(&member->value))
            return kg_subschema_fault(subschema, resource->dialect, compiler->err,
                                      "the meta-schema requires the unsupported vocabulary %s",
                                      kg_node_describe(compiler->arena, &member->key));
        resource->vocabularies |= bit;
    }
    return true;
}

static bool compile_reference(struct compiler *compiler, const struct kg_subschema *subschema,
                              struct kg_schema_clause *clause)
{
    struct kg_schema_target target;
    const char *fault =
        kg_schema_registry_resolve(&compiler->registry, subschema->resource,
                                   kg_node_text(compiler->arena, clause->value), &target);

    if (!fault && !kg_node_is_map(target.node) && kg_node_type(target.node) != KG_BOOL)
        fault = "what it names is not an object or a boolean";
    if (fault)
        return kg_subschema_fault(subschema, clause->value, compiler->err,
                                  "%s %s does not resolve: %s", kg_keywords[clause->keyword].name,
                                  kg_node_describe(compiler->arena, clause->value), fault);
    struct kg_subschema *named =
        subschema_for(compiler, target.node, target.resource,
                      subschema->entry_reference ? subschema->entry_reference : clause->value);
    clause->subschemas = kg_arena_copy(compiler->arena, &named, sizeof named);
    clause->count = 1;
    if (clause->keyword == KG_KEYWORD_DYNAMIC_REF)
        clause->dynamic_anchor = target.dynamic_anchor;
    return true;
}

static bool compile_patterns(struct compiler *compiler, const struct kg_subschema *subschema,
                             struct kg_schema_clause *clause)
{
    bool in_keys = clause->keyword == KG_KEYWORD_PATTERN_PROPERTIES;
    size_t count = in_keys ? clause->count : 1;

    clause->patterns = kg_arena_alloc(compiler->arena, count, sizeof *clause->patterns);
    for (size_t i = 0; i < count; i++) {
        const struct kg_node *pattern = in_keys ? &clause->value->members[i].key : clause->value;
        void **slot =
            kg_map_slot(&compiler->by_pattern, compiler->arena, pattern->text, pattern->size);
        if (!*slot) {
            *slot = kg_regex_new(pattern->text, pattern->size, compiler->err);
            KG_PUSH(compiler->arena, &compiler->schema->patterns, *slot);
        }
        if (!*slot)
            return kg_subschema_fault(subschema, pattern, compiler->err,
                                      "the pattern does not compile: %s", compiler->err->message);
        clause->patterns[i] = *slot;
    }
    return true;
}

static void index_values(struct kg_arena *arena, struct kg_schema_clause *clause,
                         const struct kg_node *values, size_t count)
{
    struct kg_buffer key = { 0 };

    for (size_t i = 0; i < count; i++) {
        key.length = 0;
        kg_equality_key(&key, &values[i], KG_AS_JSON);
        *kg_map_slot(&clause->index, arena, key.data, key.length) = (void *)&values[i];
        clause->types |= kg_number_is(&values[i]) ? 1U << KG_INT | 1U << KG_FLOAT
                                                  : 1U << kg_node_type(&values[i]);
    }
    kg_buffer_free(&key);
}

static bool compile_clause(struct compiler *compiler, const struct kg_subschema *subschema,
                           struct kg_schema_clause *clause)
{
    const struct kg_node *value = clause->value;

    switch (clause->keyword) {
    case KG_KEYWORD_REF:
    case KG_KEYWORD_DYNAMIC_REF:
        return compile_reference(compiler, subschema, clause);
    case KG_KEYWORD_PATTERN:
    case KG_KEYWORD_PATTERN_PROPERTIES:
        return compile_patterns(compiler, subschema, clause);
    case KG_KEYWORD_TYPE:
        clause->types = kg_keyword_types(value);
        break;
    case KG_KEYWORD_CONST:
        index_values(compiler->arena, clause, value, 1);
        break;
    case KG_KEYWORD_ENUM:
        index_values(compiler->arena, clause, value->items, value->size);
        break;
    case KG_KEYWORD_PROPERTIES:
        for (size_t i = 0; i < clause->count; i++) {
            const struct kg_node *key = &value->members[i].key;
            *kg_map_slot(&clause->index, compiler->arena, key->text, key->size) =
                clause->subschemas[i];
        }
        break;
    case KG_KEYWORD_REQUIRED:
        compiler->schema->size += value->size;
        break;
    case KG_KEYWORD_DEPENDENT_REQUIRED:
        for (size_t i = 0; i < value->size; i++)
            compiler->schema->size += 1 + value->members[i].value.size;
        break;
    default:
        clause->number = kg_number_double(value);
    }
    return true;
}

/* Checks one member of a subschema, and lists the subschemas in it, even those never applied. */
static bool read_member(struct compiler *compiler, struct kg_subschema *subschema,
                        const struct kg_member *member)
{
    const struct kg_keyword_row *keyword = kg_keyword_find(&member->key);
    const struct kg_node *value = &member->value;

    if (!keyword || !(subschema->resource->vocabularies >> keyword->vocabulary & 1))
        return true;
    const char *expected = kg_keyword_expects(keyword, value);
    if (expected)
        return kg_subschema_fault(subschema, value, compiler->err, "%s must be %s, not %s",
                                  keyword->name, expected,
                                  kg_node_describe(compiler->arena, value));

    struct kg_schema_clause clause = { .keyword = (enum kg_keyword)(keyword - kg_keywords),
                                       .value = value };
    while (kg_keyword_subschema(keyword, value, clause.count))
        clause.count++;
    clause.subschemas = kg_arena_alloc(compiler->arena, clause.count, sizeof *clause.subschemas);
    for (size_t i = 0; i < clause.count; i++)
        clause.subschemas[i] = subschema_for(compiler, kg_keyword_subschema(keyword, value, i),
                                             subschema->resource, subschema->entry_reference);
    if (clause.keyword >= KG_KEYWORDS_THAT_ASSERT)
        return true;
    subschema->clauses[subschema->count++] = clause;
    return compile_clause(compiler, subschema, &subschema->clauses[subschema->count - 1]);
}

static int compare_clauses(const void *a, const void *b)
{
    const struct kg_schema_clause *left = a, *right = b;
    return (int)left->keyword - (int)right->keyword;
}

static bool compile_subschema(struct compiler *compiler, struct kg_subschema *subschema)
{
    const struct kg_node *node = subschema->node;

    if (kg_node_type(node) == KG_BOOL) {
        subschema->is_false = !kg_node_truthy(node);
        return true;
    }
    if (!kg_node_is_map(node))
        return kg_subschema_fault(subschema, node, compiler->err,
                                  "a schema must be an object or a boolean, not %s",
                                  kg_node_describe(compiler->arena, node));
    if (!subschema->resource->is_entered && !enter_resource(compiler, subschema))
        return false;

    size_t most = node->size < KG_KEYWORDS_THAT_ASSERT ? node->size : KG_KEYWORDS_THAT_ASSERT;
    subschema->clauses = kg_arena_alloc(compiler->arena, most, sizeof *subschema->clauses);
    for (size_t i = 0; i < node->size; i++) {
        if (!read_member(compiler, subschema, &node->members[i]))
            return false;
    }
    kg_arena_sort(subschema->clauses, subschema->count, sizeof *subschema->clauses,
                  compare_clauses);
    for (size_t i = 0; i < subschema->count; i++)
        subschema->clause_of[subschema->clauses[i].keyword] = (uint8_t)(i + 1);
    compiler->schema->size += subschema->count;
    return true;
}

struct kg_schema *kg_schema_new(const struct kg_schema_file *files, size_t count, size_t index,
                                struct kg_error *err)
{
    if (!files[index].root) {
        kg_error_set(err, "the schema could not be read as JSON");
        return NULL;
    }

    struct kg_schema *schema = kg_memory_alloc(1, sizeof *schema);
    struct compiler compiler = {
        .schema = schema, .arena = &schema->arena, .registry.arena = &schema->arena, .err = err
    };
    struct kg_schema_resource *resource =
        kg_schema_registry_fill(&compiler.registry, files, count, index);
    bool compiled = true;

    subschema_for(&compiler, resource->root, resource, NULL);
    for (size_t i = 0; compiled && i < schema->subschemas.count; i++)
        compiled = compile_subschema(&compiler, schema->subschemas.items[i]);
    schema->size += schema->subschemas.count;
    if (compiled && kg_schema_is_free_of_cycles(schema, err))
        return schema;
    kg_schema_free(schema);
    return NULL;
}
