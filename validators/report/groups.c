#include "validators/report/groups.h"

#include <ctype.h>
#include <string.h>

#include "validators/base/map.h"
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

/* Digits within a word stay, since gfx940 and gfx941 are worth telling apart. */
static void put_wording(const struct kg_finding *finding, struct kg_buffer *out)
{
    const char *subject = kg_text_or(finding->subject, NULL);
    const char *at_subject = subject ? strstr(finding->message, subject) : NULL;
    bool in_word = false;

    kg_buffer_truncate(out, 0);
    kg_buffer_putc(out, ' ');
    for (const char *c = finding->message; *c; c++) {
        in_word = isalpha((unsigned char)*c) || (in_word && isdigit((unsigned char)*c));
        if (at_subject && c == at_subject)
            c += strlen(subject) - 1;
        else if (in_word || !isdigit((unsigned char)*c))
            kg_buffer_putc(out, *c);
    }
}

struct kg_folds kg_group_fold(const struct kg_group *group, struct kg_arena *arena)
{
    struct kg_folds folds = { 0 };
    struct kg_map by_wording = { 0 };
    struct kg_buffer wording = { 0 };

    for (size_t i = 0; i < group->count; i++) {
        const struct kg_finding *finding = group->findings[i];
        put_wording(finding, &wording);
        struct kg_fold *fold = kg_map_get(&by_wording, wording.data);
        if (!fold) {
            fold = kg_arena_alloc(arena, 1, sizeof *fold);
            *fold = (struct kg_fold){ .first = finding };
            kg_map_put(&by_wording, arena, wording.data, fold);
            KG_PUSH(arena, &folds, fold);
        }
        fold->count++;
        fold->files += !kg_text_equal(fold->last_path, finding->path);
        fold->last_path = finding->path;
    }
    kg_buffer_free(&wording);
    return folds;
}

const char *kg_group_in_one_line(const struct kg_report *report, const struct kg_group *group,
                                 struct kg_arena *arena)
{
    const struct kg_finding *first = group->findings[0];

    if (!report->compared || !group->rule || first->severity != KG_WARNING ||
        !(group->rule->is_routine || group->is_beside_diff || (report->timing && !first->is_new)))
        return NULL;
    return kg_arena_printf(arena, "%zu %s warning%s of %s. %s", group->count,
                           first->waived   ? "waived"
                           : first->is_new ? "new"
                                           : "known",
                           kg_text_plural(group->count), first->rule,
                           group->rule->is_routine ? group->rule->remedy : group->rule->summary);
}
