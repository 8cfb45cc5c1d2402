#include "validators/engine/compare/inventory.h"

#include <string.h>

#include "validators/engine/model/checker.h"
#include "validators/engine/model/totals.h"

enum { SOLUTIONS, SIZES };

json_t *kg_inventory_entry(const char *architecture, const char *problem_type, uint64_t solutions,
                           uint64_t sizes)
{
    return problem_type ? json_pack("{s{s[II]}}", architecture, problem_type, (json_int_t)solutions,
                                    (json_int_t)sizes)
                        : json_pack("{s{}}", architecture);
}

static json_int_t figure_of(const json_t *entry, size_t figure)
{
    return json_integer_value(json_array_get(entry, figure));
}

static json_int_t total_of(json_t *types, size_t figure)
{
    json_int_t total = 0;
    const char *name;
    json_t *entry;

    json_object_foreach(types, name, entry) total += figure_of(entry, figure);
    return total;
}

static json_int_t count_missing(json_t *types, const json_t *others)
{
    json_int_t count = 0;
    const char *name;
    json_t *entry;

    json_object_foreach(types, name, entry) count += !json_object_get(others, name);
    return count;
}

/* Either side may be NULL, and so may the architecture, which gives the empty figures. */
static void add_figures(struct kg_changes *changes, const char *architecture, json_t *before,
                        json_t *after)
{
    kg_totals_add(&changes->figures,
                  json_pack("{s{s[s*] s[s*]} s{sI sI} sI sI}", "architectures", "added",
                            before ? NULL : architecture, "removed", after ? NULL : architecture,
                            "problem_types", "added", count_missing(after, before), "removed",
                            count_missing(before, after), "solutions",
                            total_of(after, SOLUTIONS) - total_of(before, SOLUTIONS), "sizes",
                            total_of(after, SIZES) - total_of(before, SIZES)));
}

static void note_lost_architecture(struct kg_changes *changes, const char *architecture,
                                   json_t *types)
{
    const char *subject = kg_change_subject(changes, architecture);
    size_t solutions = (size_t)total_of(types, SOLUTIONS);

    kg_change_note(changes, &kg_change_rules[KG_CHANGE_LOST_ARCHITECTURE], subject,
                   "%s is gone; the baseline had %zu solution%s for it", subject, solutions,
                   kg_text_plural(solutions));
}

static void note_lost_types(struct kg_changes *changes, const char *architecture, json_t *before,
                            const json_t *after)
{
    const char *type;
    json_t *entry;

    json_object_foreach(before, type, entry)
    {
        size_t solutions = (size_t)figure_of(entry, SOLUTIONS);
        if (!json_object_get(after, type))
            kg_change_note(changes, &kg_change_rules[KG_CHANGE_LOST_PROBLEM_TYPE],
                           kg_arena_printf(&changes->report->arena, "%s %s", architecture, type),
                           "%s no longer has %s, which had %zu solution%s", architecture, type,
                           solutions, kg_text_plural(solutions));
    }
}

static bool has_newly_unreadable_file(const struct kg_report *report)
{
    for (size_t i = 0; i < report->findings.count; i++) {
        const struct kg_finding *finding = &report->findings.items[i];
        const struct kg_rule *rule = finding->is_new && finding->severity == KG_ERROR
                                         ? kg_checker_rule(finding->rule)
                                         : NULL;
        if (rule && rule->hides_path)
            return true;
    }
    return false;
}

void kg_inventory_compare(struct kg_changes *changes, const struct kg_report *before,
                          const struct kg_report *after)
{
    /* An unreadable file still tells its architecture, but not what else it held. */
    bool knows_types = !has_newly_unreadable_file(after);
    const char *architecture;
    json_t *types;

    if (before->inventory && knows_types)
        add_figures(changes, NULL, NULL, NULL);
    json_object_foreach(before->inventory, architecture, types)
    {
        json_t *now = json_object_get(after->inventory, architecture);
        if (!now)
            note_lost_architecture(changes, architecture, types);
        else if (knows_types)
            note_lost_types(changes, architecture, types, now);
        if (knows_types)
            add_figures(changes, architecture, types, now);
    }
    json_object_foreach(after->inventory, architecture, types)
    {
        if (before->inventory && knows_types && !json_object_get(before->inventory, architecture))
            add_figures(changes, architecture, NULL, types);
    }
}

/* The subject is an architecture, or one and a problem type. */
bool kg_inventory_has_again(const struct kg_report *report, const char *subject)
{
    size_t length = strcspn(subject, " ");
    struct kg_arena arena = { 0 };
    json_t *types = json_object_get(report->inventory, kg_arena_strndup(&arena, subject, length));

    kg_arena_free(&arena);
    return subject[length] ? json_object_get(types, subject + length + 1) : types;
}
