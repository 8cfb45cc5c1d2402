#include "validators/checkers/tensile_logic/tally.h"

#include <inttypes.h>

void kg_logic_tally_describe(struct kg_logic_tally *tally, const struct kg_logic_solution *solution,
                             struct kg_logic_fault fault)
{
    struct kg_logic_place *first = &tally->rules[fault.rule];

    first->line = solution->line;
    first->message = kg_arena_printf(solution->arena, "solution %" PRId64 ": %s",
                                     kg_logic_solution_index(solution), fault.message);
}

void kg_logic_tally_report(const struct kg_logic_tally *tally, struct kg_check *check,
                           struct kg_logic_file *file)
{
    for (size_t rule = 0; rule < KG_LOGIC_RULE_COUNT; rule++) {
        const struct kg_logic_place *first = &tally->rules[rule];
        struct kg_where where = { file->path, first->line, .count = (uint32_t)first->count };
        file->counts.places[rule] = first->count;
        if (first->count == 1)
            kg_check_report(check, &kg_logic_rules[rule], &where, "%s", first->message);
        else if (first->count > 1)
            kg_check_report(check, &kg_logic_rules[rule], &where,
                            "%s (the first of %zu %s in this file)", first->message, first->count,
                            rule == KG_LOGIC_DANGLING_INDEX ? "rows" : "solutions");
    }
}
