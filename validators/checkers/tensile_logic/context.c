#include "validators/checkers/tensile_logic/context.h"

#include <inttypes.h>

static void gather_defaults(struct kg_logic_visit *visit)
{
    const struct kg_logic_keys *keys = &visit->tables->keys;
    const struct kg_logic_document *document = &visit->document;

    visit->defaults = kg_arena_alloc(visit->arena, keys->count, sizeof *visit->defaults);
    visit->values = kg_arena_alloc(visit->arena, keys->count, sizeof *visit->values);
    /* The build applies a list's defaults, which upstream's script does not. */
    if (kg_node_is_list(document->root) && (!document->default_solution || visit->run->as_upstream))
        return;
    kg_logic_keys_overlay(keys, visit->tables->mapping_defaults, visit->defaults);
    kg_logic_keys_gather(keys, document->default_solution, visit->defaults);
}

struct kg_logic_solution kg_logic_visit_solution(struct kg_logic_visit *visit, size_t position)
{
    const struct kg_logic_entry *entry = &visit->document.solutions.items[position];

    if (!visit->defaults)
        gather_defaults(visit);
    memcpy(visit->values, visit->defaults, visit->tables->keys.count * sizeof *visit->values);
    for (size_t i = 0; i < entry->count; i++)
        visit->values[entry->settings[i].slot] = &entry->settings[i].value;
    return (struct kg_logic_solution){ .tables = visit->tables,
                                       .arena = visit->arena,
                                       .values = visit->values,
                                       .position = position,
                                       .line = entry->line };
}

void kg_logic_visit_report(struct kg_logic_visit *visit, struct kg_logic_fault fault,
                           struct kg_where where)
{
    where.path = visit->file->path;
    where.line = fault.line;
    where.extra |= visit->past_upstream;
    if (fault.message)
        kg_check_report(visit->check, &kg_logic_rules[fault.rule], &where, "%s", fault.message);
}

void kg_logic_visit_describe(struct kg_logic_visit *visit, enum kg_logic_rule rule, uint32_t line,
                             const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    visit->tallies[rule].line = line;
    visit->tallies[rule].message = kg_arena_vprintf(visit->arena, format, arguments);
    va_end(arguments);
}

void kg_logic_visit_describe_solution(struct kg_logic_visit *visit,
                                      const struct kg_logic_solution *solution,
                                      struct kg_logic_fault fault)
{
    kg_logic_visit_describe(visit, fault.rule, solution->line, "solution %" PRId64 ": %s",
                            kg_logic_solution_index(solution), fault.message);
}

static const char *places_of(enum kg_logic_rule rule)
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

void kg_logic_visit_report_tallies(struct kg_logic_visit *visit)
{
    for (enum kg_logic_rule rule = 0; rule < KG_LOGIC_RULE_COUNT; rule++) {
        const struct kg_logic_tally *tally = &visit->tallies[rule];
        struct kg_logic_fault fault = { rule, tally->message, tally->line };
        if (tally->count == 0 || kg_check_severity(visit->check, &kg_logic_rules[rule]) == KG_OFF)
            continue;
        if (!visit->past_upstream)
            visit->file->counts.places[rule] = tally->count;
        if (tally->count > 1 && tally->message)
            fault.message = kg_arena_printf(visit->arena, "%s (the first of %zu %s in this file)",
                                            tally->message, tally->count, places_of(rule));
        kg_logic_visit_report(visit, fault, (struct kg_where){ .count = (uint32_t)tally->count });
    }
}
