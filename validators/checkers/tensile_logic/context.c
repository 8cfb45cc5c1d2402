#include "validators/checkers/tensile_logic/context.h"

#include <inttypes.h>

static void gather_defaults(struct kg_logic_context *ctx)
{
    const struct kg_logic_keys *keys = &ctx->tables->keys;
    const struct kg_logic_document *document = &ctx->document;

    ctx->defaults = kg_arena_alloc(ctx->arena, keys->count, sizeof *ctx->defaults);
    ctx->values = kg_arena_alloc(ctx->arena, keys->count, sizeof *ctx->values);
    /* The build applies a list's defaults, which upstream's script does not. */
    if (kg_node_is_list(document->root) && (!document->default_solution || ctx->run->as_upstream))
        return;
    kg_logic_keys_overlay(keys, ctx->tables->mapping_defaults, ctx->defaults);
    kg_logic_keys_gather(keys, document->default_solution, ctx->defaults);
}

struct kg_logic_solution kg_logic_solution_at(struct kg_logic_context *ctx, size_t position)
{
    const struct kg_logic_entry *entry = &ctx->document.solutions.items[position];

    if (!ctx->defaults)
        gather_defaults(ctx);
    memcpy(ctx->values, ctx->defaults, ctx->tables->keys.count * sizeof *ctx->values);
    for (size_t i = 0; i < entry->count; i++)
        ctx->values[entry->settings[i].slot] = &entry->settings[i].value;
    return (struct kg_logic_solution){ .tables = ctx->tables,
                                       .arena = ctx->arena,
                                       .values = ctx->values,
                                       .position = position,
                                       .line = entry->line };
}

void kg_logic_report(struct kg_logic_context *ctx, struct kg_logic_fault fault,
                     struct kg_where where)
{
    where.path = ctx->file->path;
    where.line = fault.line;
    where.extra |= ctx->upstream_stopped;
    if (fault.message)
        ctx->has_error |= kg_check_report(ctx->check, &kg_logic_rules[fault.rule], &where, "%s",
                                          fault.message) == KG_ERROR;
}

bool kg_logic_count_place(struct kg_logic_context *ctx, enum kg_logic_rule rule)
{
    return ctx->places[rule].count++ == 0 || ctx->places[rule].list.count > 0;
}

void kg_logic_describe_place(struct kg_logic_context *ctx, enum kg_logic_rule rule, uint64_t key,
                             uint32_t line, const char *format, ...)
{
    struct kg_logic_places *counted = &ctx->places[rule];
    const char *message = NULL;
    va_list arguments;

    va_start(arguments, format);
    if (counted->list.count < KG_MAX_DESCRIBED_PLACES)
        message = kg_arena_vprintf(ctx->arena, format, arguments);
    va_end(arguments);
    if (!counted->message) {
        counted->line = line;
        counted->message = message;
    }
    if (key && kg_check_severity(ctx->check, &kg_logic_rules[rule]) == KG_ERROR)
        kg_places_add(&counted->list, ctx->arena, key, line, message);
}

uint64_t kg_logic_solution_key(struct kg_logic_context *ctx, size_t position)
{
    struct kg_logic_solution solution = kg_logic_solution_at(ctx, position);
    return kg_place_key(kg_logic_solution_subject(&solution), "");
}

void kg_logic_describe_solution(struct kg_logic_context *ctx,
                                const struct kg_logic_solution *solution,
                                struct kg_logic_fault fault)
{
    kg_logic_describe_place(ctx, fault.rule, kg_place_key(kg_logic_solution_subject(solution), ""),
                            solution->line, "solution %" PRId64 ": %s",
                            kg_logic_solution_index(solution), fault.message);
}

static const char *unit_of_places(enum kg_logic_rule rule)
{
    switch (rule) {
    case KG_LOGIC_DANGLING_INDEX:
    case KG_LOGIC_SIZE_TABLE:
    case KG_LOGIC_RANGE_BOUNDS:
    case KG_LOGIC_REPEATED_SIZE:
        return "rows";
    case KG_LOGIC_REPEATED_KEY:
    case KG_LOGIC_ASSERT_KEY:
    case KG_LOGIC_SOLUTION_UID:
        return "keys";
    default:
        return "solutions";
    }
}

void kg_logic_report_places(struct kg_logic_context *ctx)
{
    for (enum kg_logic_rule rule = 0; rule < KG_LOGIC_RULE_COUNT; rule++) {
        const struct kg_logic_places *places = &ctx->places[rule];
        struct kg_logic_fault fault = { rule, places->message, places->line };
        if (places->count == 0 || kg_check_severity(ctx->check, &kg_logic_rules[rule]) == KG_OFF)
            continue;
        if (!ctx->upstream_stopped)
            ctx->file->counts.places[rule] = places->count;
        if (places->count > 1 && places->message)
            fault.message = kg_arena_printf(ctx->arena, "%s (the first of %zu %s in this file)",
                                            places->message, places->count, unit_of_places(rule));
        kg_logic_report(
            ctx, fault,
            (struct kg_where){ .count = (uint32_t)places->count, .places = &places->list });
    }
}
