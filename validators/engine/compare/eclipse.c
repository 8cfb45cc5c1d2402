#include "validators/engine/compare/eclipse.h"

#include "validators/engine/model/checker.h"

static const struct kg_rule *stepped_rule_of(const struct kg_finding *finding)
{
    const struct kg_rule *rule = *finding->subject ? kg_checker_rule(finding->rule) : NULL;
    return rule && rule->step ? rule : NULL;
}

static const char *place_of(const struct kg_finding *finding, struct kg_arena *arena)
{
    return kg_arena_printf(arena, "%s\n%s", finding->path, finding->subject);
}

static void fill(struct kg_eclipses *eclipses)
{
    for (size_t i = 0; i < eclipses->findings->count; i++) {
        const struct kg_finding *finding = &eclipses->findings->items[i];
        const struct kg_rule *rule = stepped_rule_of(finding);
        if (rule)
            kg_map_put(&eclipses->rules, eclipses->arena, place_of(finding, eclipses->arena), rule);
    }
    eclipses->is_filled = true;
}

bool kg_eclipse_is_possible(const struct kg_finding *old)
{
    return stepped_rule_of(old);
}

bool kg_eclipses_hide(struct kg_eclipses *eclipses, const struct kg_finding *old)
{
    const struct kg_rule *rule = stepped_rule_of(old);

    if (!rule)
        return false;
    if (!eclipses->is_filled)
        fill(eclipses);
    const struct kg_rule *failed = kg_map_get(&eclipses->rules, place_of(old, eclipses->arena));
    return failed && failed != rule &&
           (failed->step < rule->step || failed->step == KG_ANY_STEP || rule->step == KG_ANY_STEP);
}
