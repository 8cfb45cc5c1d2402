#include "validators/checkers/tensile_logic/file/private.h"

#include <inttypes.h>

#include "validators/checkers/tensile_logic/document/value.h"

static void check_duplicates(struct kg_logic_context *ctx)
{
    struct kg_map first_with_index = { 0 };

    for (size_t i = 0; i < ctx->document.solutions.count; i++) {
        struct kg_logic_solution solution = kg_logic_solution_at(ctx, i);
        int64_t index = kg_logic_solution_index(&solution);
        void **slot = kg_map_slot(&first_with_index, ctx->arena, &index, sizeof index);
        const struct kg_logic_entry *first = *slot;
        if (!first)
            *slot = &ctx->document.solutions.items[i];
        else
            KG_LOGIC_ADD_PLACE(
                ctx, KG_LOGIC_DUPLICATE_INDEX, kg_logic_solution_key(ctx, i), solution.line,
                "solution %" PRId64 ": the solution at line %u already has this index", index,
                first->line);
    }
}

void kg_logic_numbering_check(struct kg_logic_context *ctx)
{
    const struct kg_node *shared = kg_node_get(ctx->document.default_solution, "SolutionIndex");

    for (size_t i = 0; i < ctx->document.solutions.count; i++) {
        const struct kg_logic_entry *entry = &ctx->document.solutions.items[i];
        const struct kg_node *own = kg_logic_document_setting(entry, KG_KEY_INDEX);
        int64_t index;
        if (kg_logic_value_integer(own ? own : shared, &index) && index != (int64_t)i)
            KG_LOGIC_ADD_PLACE(
                ctx, KG_LOGIC_MISNUMBERED, kg_logic_solution_key(ctx, i), entry->line,
                "solution %" PRId64 " is at position %zu, and rows name it by that", index, i);
    }
    /* Positions cannot repeat. */
    if (ctx->places[KG_LOGIC_MISNUMBERED].count > 0)
        check_duplicates(ctx);
}
