#include "validators/checkers/tensile_logic/cross_file/cross_file.h"

#include "validators/base/path.h"
#include "validators/formats/equality.h"
#include "validators/formats/number.h"

/* A problem's name starts with its transposes. */
enum { TRANSPOSE_LETTERS = 2 };

/* The sets of types have a bit for each row of the tables' data types. */
enum { MAX_TYPES = 64 };

static uint64_t bit_of(const struct kg_logic_context *ctx, const struct kg_node *node)
{
    const struct kg_logic_data_type *type =
        kg_logic_problem_data_type(ctx->tables, node, ctx->arena);
    size_t row = type ? (size_t)(type - ctx->tables->data_types.items) : MAX_TYPES;

    return row < MAX_TYPES ? UINT64_C(1) << row : 0;
}

static const char *names_of(uint64_t types, const struct kg_logic_tables *tables,
                            struct kg_arena *arena)
{
    struct kg_texts names = { 0 };

    for (; types; types &= types - 1)
        KG_PUSH(arena, &names, tables->data_types.items[__builtin_ctzll(types)].name);
    return kg_text_join(arena, &names, " or ");
}

void kg_logic_bias_types_note(const struct kg_logic_context *ctx)
{
    const struct kg_logic_document *document = &ctx->document;
    const struct kg_node *problem = document->problem_type,
                         *list = kg_node_get(problem, "BiasDataTypeList"),
                         *output = kg_node_get(problem, "DestDataType");
    struct kg_logic_bias *bias = &ctx->file->bias;

    /* With no list, the build chooses the types itself. */
    if (!kg_node_is_text(document->library_type, "GridBased") || !kg_node_item(list, 0) ||
        !kg_node_truthy(kg_node_get(problem, "UseBias")))
        return;
    for (size_t i = 0; i < list->size; i++)
        bias->types |= bit_of(ctx, &list->items[i]);
    const char *name = kg_logic_problem_name(ctx->tables, problem, ctx->arena),
               *output_name = names_of(bit_of(ctx, output), ctx->tables, ctx->arena);
    if (strcmp(output_name, "Half") == 0 || strcmp(output_name, "BFloat16") == 0)
        bias->output = bit_of(ctx, output);
    bias->line = list->line;
    kg_buffer_printf(&bias->problem, "%s/%s/", name, kg_path_folder(ctx->arena, ctx->file->path));
    kg_equality_key(&bias->problem, document->architecture, KG_AS_PYTHON);
    kg_equality_key(&bias->problem, document->cu_count, KG_AS_PYTHON);
    kg_equality_key(&bias->problem, kg_node_get(problem, "BiasSrc"), KG_AS_PYTHON);
}

/* The types that the files of a problem take together; with `skipped`, in any transposes. */
static uint64_t *types_of(struct kg_map *sets, const struct kg_logic_bias *bias, size_t skipped,
                          struct kg_arena *arena)
{
    void **set =
        kg_map_slot(sets, arena, bias->problem.data + skipped, bias->problem.length - skipped);

    return *set = *set ? *set : kg_arena_alloc(arena, 1, sizeof(uint64_t));
}

void kg_logic_bias_types_compare(const struct kg_logic_run *run)
{
    const struct kg_logic_file *end = run->files.items + run->files.count;
    struct kg_arena arena = { 0 };
    struct kg_map sets = { 0 };

    for (const struct kg_logic_file *file = run->files.items; file < end; file++) {
        if (!file->bias.problem.length)
            continue;
        *types_of(&sets, &file->bias, 0, &arena) |= file->bias.types;
        *types_of(&sets, &file->bias, TRANSPOSE_LETTERS, &arena) |= file->bias.types;
    }
    for (const struct kg_logic_file *file = run->files.items; file < end; file++) {
        if (!file->bias.problem.length)
            continue;
        uint64_t elsewhere = *types_of(&sets, &file->bias, TRANSPOSE_LETTERS, &arena);
        uint64_t lacking =
            (elsewhere | file->bias.output) & ~*types_of(&sets, &file->bias, 0, &arena);
        if (lacking)
            kg_check_report(run->check, &kg_logic_rules[KG_LOGIC_BIAS_TYPES],
                            &(struct kg_where){ .path = file->path, .line = file->bias.line },
                            "%.*s takes no %s bias, though %s", TRANSPOSE_LETTERS,
                            file->bias.problem.data, names_of(lacking, run->tables, &arena),
                            lacking & elsewhere ? "other transposes in this folder do"
                                                : "that is the type of its output");
    }
    kg_arena_free(&arena);
}
