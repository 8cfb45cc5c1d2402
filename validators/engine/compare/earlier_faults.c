#include "validators/engine/compare/earlier_faults.h"

#include "validators/engine/model/checker.h"

static const struct kg_rule *stepped_rule_of(const struct kg_finding *finding)
{
    const struct kg_rule *rule = *finding->subject ? kg_checker_rule(finding->rule) : NULL;
    return rule && rule->rank ? rule : NULL;
}

static const char *place_of(const struct kg_finding *finding, struct kg_arena *arena)
{
    return kg_arena_printf(arena, "%s\n%s", finding->path, finding->subject);
}

static void fill(struct kg_earlier_faults *earlier_faults)
{
    for (size_t i = 0; i < earlier_faults->findings->count; i++) {
        const struct kg_finding *finding = &earlier_faults->findings->items[i];
        const struct kg_rule *rule = stepped_rule_of(finding);
        if (rule)
            kg_map_put(&earlier_faults->rules, earlier_faults->arena,
                       place_of(finding, earlier_faults->arena), rule);
    }
    earlier_faults->is_filled = true;
}

bool kg_earlier_fault_can_hide(const struct kg_finding *old)
{
    return stepped_rule_of(old);
}

bool kg_earlier_faults_hide(struct kg_earlier_faults *earlier_faults, const struct kg_finding *old)
{
    const struct kg_rule *rule = stepped_rule_of(old);

    if (!rule)
        return false;
    if (!earlier_faults->is_filled)
        fill(earlier_faults);
    const struct kg_rule *failed =
        kg_map_get(&earlier_faults->rules, place_of(old, earlier_faults->arena));
    return failed && failed != rule &&
           (failed->rank < rule->rank || failed->rank == KG_ANY_RANK || rule->rank == KG_ANY_RANK);
}
