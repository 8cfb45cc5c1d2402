#include "validators/engine/compare/losses.h"

#include <string.h>

#include "validators/engine/compare/change.h"
#include "validators/engine/model/checker.h"
#include "validators/engine/model/parts.h"

/* What the checker's change rules say of two reports. The caller releases the figures. */
static struct kg_changes changes_between(struct kg_changes changes, const struct kg_report *before,
                                         const struct kg_report *after)
{
    const struct kg_checker *checker = kg_checker_named(before->checker);

    if (checker && checker->compare)
        checker->compare(&changes, before, after);
    return changes;
}

/* A part has moved if one in a new place lacks nothing that it had. */
static bool has_moved(const struct kg_report *old, const struct kg_report *report,
                      const struct kg_report *baseline, struct kg_report *holder)
{
    for (size_t i = 0; i < kg_parts_count(report); i++) {
        const struct kg_report *part = kg_parts_at(report, i);
        if (strcmp(part->checker, old->checker) != 0 || kg_parts_counterpart(report, i, baseline))
            continue;
        struct kg_changes changes =
            changes_between((struct kg_changes){ .report = holder }, old, part);
        json_decref(changes.figures);
        if (changes.findings.count == 0)
            return true;
    }
    return false;
}

/* One with an inventory is preferred, since it cannot go unnoticed and leave the findings open. */
static struct kg_report *part_that_stayed(const struct kg_report *report,
                                          const struct kg_report *baseline)
{
    struct kg_report *found = NULL;

    for (size_t i = 0; i < kg_parts_count(report) && !(found && found->inventory); i++) {
        struct kg_report *part = kg_parts_at(report, i);
        if ((!found || part->inventory) && kg_parts_counterpart(report, i, baseline))
            found = part;
    }
    return found;
}

static bool is_noted(const struct kg_report *report, const char *lost_part, struct kg_arena *arena)
{
    for (size_t i = 0; i < kg_parts_count(report); i++) {
        const struct kg_findings *findings = &kg_parts_at(report, i)->findings;
        const char *thing;
        for (size_t j = 0; j < findings->count; j++) {
            if (kg_finding_is_change(&findings->items[j]) &&
                kg_text_equal(kg_change_part_of(findings->items[j].subject, &thing, arena),
                              lost_part))
                return true;
        }
    }
    return false;
}

void kg_losses_note_parts(const struct kg_report *report, const struct kg_report *baseline)
{
    struct kg_report *holder = part_that_stayed(report, baseline);
    struct kg_changes changes = { .report = holder };

    if (!holder || report->status > KG_STATUS_FAILED)
        return;
    struct kg_report *nothing = kg_report_new("", "");
    for (size_t i = 0; i < baseline->parts.count; i++) {
        const struct kg_report *old = baseline->parts.items[i];
        if (kg_parts_counterpart(baseline, i, report) || has_moved(old, report, baseline, holder))
            continue;
        changes.lost_part = kg_parts_name(baseline, i, &holder->arena);
        if (!is_noted(report, changes.lost_part, &holder->arena))
            changes = changes_between(changes, old, nothing);
    }
    kg_change_add(&changes);
    kg_report_free(nothing);
}

static bool has_again(const struct kg_report *part, const char *thing)
{
    const struct kg_checker *checker = kg_checker_named(part->checker);
    return checker && checker->has_again && checker->has_again(part, thing);
}

static bool is_back(const struct kg_report *report, struct kg_report *part, const char *subject)
{
    const char *thing, *lost_part = kg_change_part_of(subject, &thing, &part->arena);

    for (size_t i = 0; lost_part && i < report->parts.count; i++) {
        if (strcmp(kg_parts_name(report, i, &part->arena), lost_part) == 0 &&
            has_again(report->parts.items[i], thing))
            return true;
    }
    return !lost_part && has_again(part, thing);
}

/* True when the set had no finding of that rule and subject yet. */
static bool add_to_set(struct kg_map *set, const struct kg_finding *finding, struct kg_arena *arena)
{
    return kg_map_add(set, arena,
                      kg_arena_printf(arena, "%s\n%s", finding->rule, finding->subject));
}

void kg_losses_continue(const struct kg_report *report, struct kg_report *part,
                        const struct kg_report *previous, bool compares)
{
    struct kg_changes changes = { .report = part }, since = changes;
    struct kg_map noted = { 0 };

    for (size_t i = 0; i < part->findings.count; i++) {
        if (kg_finding_is_loss(&part->findings.items[i]))
            add_to_set(&noted, &part->findings.items[i], &part->arena);
    }
    for (size_t i = 0; i < previous->findings.count; i++) {
        const struct kg_finding *loss = &previous->findings.items[i];
        if (!kg_finding_is_loss(loss) || is_back(report, part, loss->subject) ||
            !add_to_set(&noted, loss, &part->arena))
            continue;
        struct kg_finding repeated = kg_finding_copy(loss, &part->arena);
        repeated.is_new = false;
        KG_PUSH(&part->arena, &changes.findings, repeated);
    }
    if (compares)
        since = changes_between(since, previous, part);
    for (size_t i = 0; i < since.findings.count; i++) {
        const struct kg_finding *loss = &since.findings.items[i];
        if (kg_finding_is_loss(loss) && add_to_set(&noted, loss, &part->arena))
            KG_PUSH(&part->arena, &changes.findings, *loss);
    }
    json_decref(since.figures);
    kg_change_add(&changes);
}
