#include "validators/checkers/tensile_logic/file/private.h"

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

void kg_logic_inventory_add(struct kg_logic_context *ctx)
{
    const struct kg_logic_document *document = &ctx->document;
    const char *architecture = kg_node_string(ctx->arena, document->architecture);

    if (!ctx->check->job->stands_alone)
        list_solutions(ctx);
    if (!is_a_word(architecture) || document->solutions.count == 0)
        return;
    kg_check_stock(
        ctx->check,
        (struct kg_stock){ architecture,
                           kg_logic_problem_name(ctx->tables, document->problem_type, ctx->arena),
                           document->solutions.count, document->rows.count });
}
