#include "validators/report/groups.h"

#include <string.h>

#include "validators/engine/model/checker.h"

/* The result is negative if `a` matters more. */
static int compare_importance(const struct kg_finding *a, const struct kg_finding *b)
{
    if (a->waived != b->waived)
        return a->waived - b->waived;
    if (a->is_new != b->is_new)
        return b->is_new - a->is_new;
    return (int)b->severity - (int)a->severity;
}

static int compare_groups(const struct kg_finding *a, const struct kg_finding *b)
{
    int order = compare_importance(a, b);
    return order ? order : strcmp(a->rule, b->rule);
}

static int compare_findings(const void *left, const void *right)
{
    const struct kg_finding *a = *(const struct kg_finding *const *)left;
    const struct kg_finding *b = *(const struct kg_finding *const *)right;
    int order = compare_groups(a, b);

    return order ? order : (a > b) - (a < b);
}

struct kg_groups kg_groups_of(const struct kg_findings *findings, struct kg_arena *arena)
{
    const struct kg_finding **sorted = kg_arena_alloc(arena, findings->count, sizeof *sorted);
    struct kg_groups groups = { 0 };

    for (size_t i = 0; i < findings->count; i++)
        sorted[i] = &findings->items[i];
    kg_arena_sort(sorted, findings->count, sizeof *sorted, compare_findings);
    for (size_t i = 0; i < findings->count; i++) {
        if (i == 0 || compare_groups(sorted[i - 1], sorted[i]) != 0)
            KG_PUSH(arena, &groups,
                    (struct kg_group){ &sorted[i], .rule = kg_checker_rule(sorted[i]->rule) });
        groups.items[groups.count - 1].count++;
    }
    return groups;
}

static int compare_for_log(const void *left, const void *right)
{
    const struct kg_finding *a = ((const struct kg_group *)left)->findings[0];
    const struct kg_finding *b = ((const struct kg_group *)right)->findings[0];
    int order = compare_importance(b, a);

    return order ? order : strcmp(a->rule, b->rule);
}

struct kg_groups kg_groups_for_log(const struct kg_findings *findings, struct kg_arena *arena)
{
    struct kg_groups groups = kg_groups_of(findings, arena);

    kg_arena_sort(groups.items, groups.count, sizeof *groups.items, compare_for_log);
    return groups;
}

const char *kg_group_in_one_line(const struct kg_report *report, const struct kg_group *group,
                                 struct kg_arena *arena)
{
    const struct kg_finding *first = group->findings[0];

    if (!report->compared || !group->rule || first->severity != KG_WARNING ||
        !(group->rule->is_routine || group->is_beside_diff))
        return NULL;
    return kg_arena_printf(arena, "%zu %s warning%s of %s. %s", group->count,
                           first->waived   ? "waived"
                           : first->is_new ? "new"
                                           : "known",
                           kg_text_plural(group->count), first->rule,
                           group->rule->is_routine ? group->rule->remedy : group->rule->summary);
}
