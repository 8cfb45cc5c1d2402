#include "validators/checkers/tensile_logic/solution/private.h"

#include <inttypes.h>

#include "validators/checkers/tensile_logic/document/value.h"
#include "validators/checkers/tensile_logic/file/value_types.h"

enum { M, N, K };
/* gfx1250's block-scaled instructions all have this K. */
enum { BLOCK_SCALED_DEPTH = 128 };

static bool has_isa(const struct kg_logic_solution *solution, const int64_t *version)
{
    int64_t own[KG_LOGIC_ISA_PARTS];

    return kg_logic_value_wholes(solution->values[KG_KEY_ISA], KG_LOGIC_ISA_PARTS, own) &&
           memcmp(own, version, sizeof own) == 0;
}

void kg_logic_extras_check_isa(struct kg_logic_context *ctx,
                               const struct kg_logic_solution *solution,
                               const struct kg_logic_isa *file_isa)
{
    if (!file_isa || !solution->values[KG_KEY_ISA] || has_isa(solution, file_isa->version) ||
        !kg_logic_count_place(ctx, KG_LOGIC_ISA_MISMATCH))
        return;
    kg_logic_describe_solution(
        ctx, solution,
        kg_logic_solution_fault(
            solution, KG_LOGIC_ISA_MISMATCH, KG_KEY_ISA, "%s in a file for %s",
            kg_logic_value_spell(ctx->arena, file_isa->version, KG_LOGIC_ISA_PARTS),
            file_isa->name));
}

void kg_logic_extras_check_xcc(struct kg_logic_context *ctx,
                               const struct kg_logic_solution *solution, int64_t header_cus)
{
    enum kg_logic_rule rule = header_cus ? KG_LOGIC_XCC_HEADER : KG_LOGIC_XCC_POWER;

    if (kg_logic_launch_xcc_suits(solution, header_cus) || !kg_logic_count_place(ctx, rule))
        return;
    struct kg_logic_fault fault =
        header_cus
            ? kg_logic_launch_xcc(solution, header_cus)
            : kg_logic_solution_fault(solution, rule, KG_KEY_XCC, "-1, or an integer power of two");
    fault.rule = rule;
    kg_logic_describe_solution(ctx, solution, fault);
}

/* The values of K that both operands allow. There are none for a type that the tables lack. */
static struct kg_logic_numbers depths_of(const struct kg_logic_context *ctx,
                                         const struct kg_logic_operands *operands)
{
    const struct kg_logic_numbers *a = kg_map_get(&ctx->tables->gfx1250_depths, operands->a->name);
    const struct kg_logic_numbers *b = kg_map_get(&ctx->tables->gfx1250_depths, operands->b->name);
    struct kg_logic_numbers both = { kg_arena_alloc(ctx->arena, a ? a->count : 1, sizeof(int64_t)),
                                     0 };

    if (ctx->problem.block_scaled) {
        both.items = kg_arena_copy(ctx->arena, &(int64_t){ BLOCK_SCALED_DEPTH }, sizeof(int64_t));
        both.count = 1;
        return both;
    }
    for (size_t i = 0; a && b && i < a->count; i++) {
        if (kg_logic_tables_has_number(b, a->items[i]))
            both.items[both.count++] = a->items[i];
    }
    return both;
}

void kg_logic_extras_check_mnemonic(struct kg_logic_context *ctx,
                                    const struct kg_logic_solution *solution)
{
    static const int64_t gfx1250[KG_LOGIC_ISA_PARTS] = { 12, 5, 0 };
    int64_t shape[KG_LOGIC_SHAPE_PARTS];

    if (ctx->problem.sparse || !has_isa(solution, gfx1250) ||
        !kg_node_truthy(solution->values[KG_KEY_ENABLE]) ||
        !kg_logic_value_wholes(solution->values[KG_KEY_INSTRUCTION], KG_LOGIC_SHAPE_PARTS, shape))
        return;
    const struct kg_logic_operands *operands = kg_node_truthy(solution->values[KG_KEY_ENABLE_XDL])
                                                   ? &ctx->problem.xdl
                                                   : &ctx->problem.plain;
    if (operands->malformed)
        return;
    struct kg_logic_numbers depths = depths_of(ctx, operands);
    bool is_too_wide = shape[M] == 32 && shape[N] == 16 &&
                       !(operands->a == operands->b && strcmp(operands->a->name, "Float4") == 0);
    if (depths.count == 0 || (!is_too_wide && kg_logic_tables_has_number(&depths, shape[K])) ||
        !kg_logic_count_place(ctx, KG_LOGIC_MI_MNEMONIC))
        return;
    kg_logic_describe_solution(
        ctx, solution,
        kg_logic_solution_fault(solution, KG_LOGIC_MI_MNEMONIC, KG_KEY_INSTRUCTION,
                                "%sK in %s for %s by %s", is_too_wide ? "16 by 16 and " : "",
                                kg_logic_value_spell(ctx->arena, depths.items, depths.count),
                                operands->a->name, operands->b->name));
}

static const char *config_fault(const struct kg_logic_solution *solution)
{
    const struct kg_logic_kernel *kernel = solution->kernel;
    const struct {
        const char *key;
        const struct kg_node *value;
        int64_t max;
    } versions[] = { { "KernArgsVersion", kernel->kern_args_version, 3 },
                     { "PersistentLoopArgsVersion", kernel->loop_args_version, 2 } };
    const struct kg_logic_typed_keys *typed = &solution->tables->typed_keys;
    int64_t version;

    for (size_t i = 0; i < KG_COUNT(versions); i++) {
        const struct kg_node *value = versions[i].value;
        if (value && !(kg_logic_value_integer(value, &version) && version >= 0 &&
                       version <= versions[i].max))
            return kg_arena_printf(
                solution->arena, "%s is %s (line %u of %s); expected an integer from 0 to %" PRId64,
                versions[i].key, kg_node_describe(solution->arena, value), value->line,
                kernel->path, versions[i].max);
    }
    for (const struct kg_logic_typed_key *key = typed->items; key < typed->items + typed->count;
         key++) {
        struct kg_logic_mistyped mistyped = { key, .value = kernel->values[key->slot] };
        if (mistyped.value && kg_node_type(mistyped.value) != key->type)
            return kg_logic_solution_fault(
                       solution, KG_LOGIC_CUSTOM_CONFIG, key->slot, "%s",
                       kg_logic_value_types_expectation(mistyped, solution->arena))
                .message;
    }
    return NULL;
}

/* A kernel that declares no problem type makes no claim. */
static const char *problem_type_fault(const struct kg_logic_context *ctx,
                                      const struct kg_logic_kernel *kernel)
{
    for (size_t i = 0; i < KG_LOGIC_FEATURES && kernel->has_problem_type; i++) {
        const struct kg_node *wanted = ctx->problem.features[i], *given = kernel->features[i];
        if (kg_node_truthy(wanted) && !kg_node_truthy(given))
            return kg_arena_printf(
                ctx->arena, "the file's %s is %s (line %u), and it is %s in the ProblemType of %s",
                kg_logic_problem_features[i], kg_node_describe(ctx->arena, wanted), wanted->line,
                kg_node_describe(ctx->arena, given), kernel->path);
    }
    return NULL;
}

void kg_logic_extras_check_kernel(struct kg_logic_context *ctx,
                                  const struct kg_logic_solution *solution)
{
    const struct kg_logic_fault faults[] = {
        { .rule = KG_LOGIC_CUSTOM_CONFIG, .message = config_fault(solution) },
        { .rule = KG_LOGIC_CUSTOM_PROBLEM_TYPE,
          .message = problem_type_fault(ctx, solution->kernel) },
    };

    for (size_t i = 0; i < KG_COUNT(faults); i++) {
        if (faults[i].message && kg_logic_count_place(ctx, faults[i].rule))
            kg_logic_describe_solution(ctx, solution, faults[i]);
    }
}
