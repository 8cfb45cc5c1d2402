#include <inttypes.h>

#include "validators/checkers/tensile_logic/document/value.h"
#include "validators/checkers/tensile_logic/file/private.h"
#include "validators/checkers/tensile_logic/selection/folders.h"
#include "validators/engine/compare/inventory.h"

/* Upstream's names are words such as gfx942 and fallback. Anything else is a broken header. */
static bool is_a_word(const char *text)
{
    return text && *text && !text[strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789-")];
}

static void list_solutions(struct kg_logic_context *ctx)
{
    struct kg_texts subjects = { 0 };

    for (size_t i = 0; i < ctx->document.solutions.count; i++) {
        struct kg_logic_solution solution = kg_logic_solution_at(ctx, i);
        KG_PUSH(ctx->arena, &subjects, kg_logic_solution_subject(&solution));
    }
    kg_check_list_subjects(ctx->check, ctx->file->path, &subjects);
}

static const char *architecture_at(const char *name, struct kg_arena *arena)
{
    char *word = name ? kg_arena_strndup(arena, name, strspn(name, "0123456789abcdefgx")) : NULL;
    return word && kg_logic_folders_architecture_length(word) ? word : NULL;
}

static const char *architecture_of_isa(struct kg_logic_context *ctx)
{
    int64_t isa[KG_LOGIC_ISA_PARTS];

    if (ctx->document.solutions.count == 0 ||
        !kg_logic_value_wholes(kg_logic_solution_at(ctx, 0).values[KG_KEY_ISA], KG_LOGIC_ISA_PARTS,
                               isa))
        return NULL;
    return architecture_at(
        kg_arena_printf(ctx->arena, "gfx%" PRId64 "%" PRIx64 "%" PRIx64, isa[0], isa[1], isa[2]),
        ctx->arena);
}

/* A faulty file may not say its architecture properly. Deleting it would still lose that. */
static const char *architecture_of_faulty_file(struct kg_logic_context *ctx, const char *text)
{
    const char *name = architecture_at(kg_logic_folders_architecture(&ctx->folders), ctx->arena);

    name = name ? name : architecture_at(strstr(text, "gfx"), ctx->arena);
    return name ? name : architecture_of_isa(ctx);
}

void kg_logic_inventory_add(struct kg_logic_context *ctx, const char *text)
{
    const struct kg_logic_document *document = &ctx->document;
    const char *architecture = kg_node_string(ctx->arena, document->architecture), *type = NULL;
    size_t solutions = ctx->file->was_read ? document->solutions.count : 0;

    if (ctx->file->was_read && (ctx->has_error || !ctx->check->job->stands_alone))
        list_solutions(ctx);
    if (!is_a_word(architecture))
        architecture = ctx->has_error ? architecture_of_faulty_file(ctx, text) : NULL;
    if (solutions)
        type = kg_logic_problem_name(ctx->tables, document->problem_type, ctx->arena);
    if (architecture && (solutions || ctx->has_error))
        kg_check_add_inventory(
            ctx->check, kg_inventory_entry(architecture, type, solutions, document->rows.count));
}
