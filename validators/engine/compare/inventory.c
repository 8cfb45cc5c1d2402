#include "validators/engine/compare/inventory.h"

#include "validators/engine/compare/change.h"
#include "validators/engine/model/checker.h"

enum { SOLUTIONS, SIZES };

static int64_t figure_of(const json_t *entry, size_t figure)
{
    return json_integer_value(json_array_get(entry, figure));
}

void kg_inventory_add(json_t **inventory, const struct kg_stock *stock)
{
    *inventory = *inventory ? *inventory : json_object();
    if (!json_object_get(*inventory, stock->architecture))
        json_object_set_new(*inventory, stock->architecture, json_object());
    if (!stock->problem_type)
        return;
    json_t *types = json_object_get(*inventory, stock->architecture);
    const json_t *entry = json_object_get(types, stock->problem_type);

    json_object_set_new(types, stock->problem_type,
                        json_pack("[II]",
                                  (json_int_t)stock->solutions + figure_of(entry, SOLUTIONS),
                                  (json_int_t)stock->sizes + figure_of(entry, SIZES)));
}

/* Gives a new reference. */
static json_t *sorted(json_t *json, struct kg_arena *arena)
{
    struct kg_texts keys = { 0 };
    const char *key;
    json_t *item;

    if (!json_is_object(json))
        return json_incref(json);
    json_object_foreach(json, key, item) KG_PUSH(arena, &keys, key);
    KG_SORT(&keys, kg_text_compare);
    json_t *copy = json_object();
    for (size_t i = 0; i < keys.count; i++)
        json_object_set_new(copy, keys.items[i],
                            sorted(json_object_get(json, keys.items[i]), arena));
    return copy;
}

void kg_inventory_settle(json_t **inventory)
{
    struct kg_arena arena = { 0 };
    json_t *unsorted = *inventory;

    *inventory = sorted(unsorted, &arena);
    json_decref(unsorted);
    kg_arena_free(&arena);
}

static int64_t total_of(json_t *types, size_t figure)
{
    int64_t total = 0;
    const char *name;
    json_t *entry;

    json_object_foreach(types, name, entry) total += figure_of(entry, figure);
    return total;
}

struct comparison {
    struct kg_report *report;
    struct kg_inventory_changes changes;
    struct kg_findings losses;
};

static void compare_types(struct comparison *comparison, const char *architecture, json_t *before,
                          json_t *after)
{
    struct kg_report *report = comparison->report;
    struct kg_inventory_changes *changes = &comparison->changes;
    const char *type;
    json_t *entry;

    changes->solutions += total_of(after, SOLUTIONS) - total_of(before, SOLUTIONS);
    changes->sizes += total_of(after, SIZES) - total_of(before, SIZES);
    json_object_foreach(after, type, entry) changes->types_added += !json_object_get(before, type);
    json_object_foreach(before, type, entry)
    {
        if (json_object_get(after, type))
            continue;
        changes->types_removed++;
        if (after)
            kg_change_note(report, &comparison->losses, KG_CHANGE_LOST_PROBLEM_TYPE, ".",
                           kg_arena_printf(&report->arena, "%s %s", architecture, type),
                           "%s no longer has %s, which had %lld solution%s", architecture, type,
                           (long long)figure_of(entry, SOLUTIONS),
                           kg_text_plural((size_t)figure_of(entry, SOLUTIONS)));
    }
}

/* What could not be read is not known to be lost, and fails the gate already. */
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

/* `place` is NULL unless the architecture was another part's. */
static void note_lost_architecture(struct comparison *comparison, const char *architecture,
                                   json_t *types, const char *place)
{
    struct kg_report *report = comparison->report;
    const char *subject =
        place ? kg_arena_printf(&report->arena, "%s in %s", architecture, place) : architecture;
    int64_t solutions = total_of(types, SOLUTIONS);

    KG_PUSH(&report->arena, &comparison->changes.architectures_removed,
            kg_arena_strdup(&report->arena, architecture));
    kg_change_note(report, &comparison->losses, KG_CHANGE_LOST_ARCHITECTURE, ".", subject,
                   "%s is gone; the baseline had %lld solution%s for it", subject,
                   (long long)solutions, kg_text_plural((size_t)solutions));
    compare_types(comparison, architecture, types, NULL);
}

void kg_inventory_compare(struct kg_report *report, json_t *before)
{
    struct comparison comparison = { .report = report };
    const char *architecture;
    json_t *types;

    report->changes = NULL;
    if (!report->inventory || !before || report->status > KG_STATUS_FAILED || report->sees_less ||
        has_newly_unreadable_file(report))
        return;
    json_object_foreach(report->inventory, architecture, types)
    {
        if (!json_object_get(before, architecture))
            KG_PUSH(&report->arena, &comparison.changes.architectures_added,
                    kg_arena_strdup(&report->arena, architecture));
        compare_types(&comparison, architecture, json_object_get(before, architecture), types);
    }
    json_object_foreach(before, architecture, types)
    {
        if (!json_object_get(report->inventory, architecture))
            note_lost_architecture(&comparison, architecture, types, NULL);
    }
    report->changes = kg_arena_copy(&report->arena, &comparison.changes, sizeof comparison.changes);
    kg_change_add(report, &comparison.losses);
}

void kg_inventory_lose(struct kg_report *report, json_t *lost, const char *place)
{
    struct comparison comparison = { .report = report };
    const char *architecture;
    json_t *types;

    json_object_foreach(lost, architecture, types)
        note_lost_architecture(&comparison, architecture, types, place);
    kg_inventory_add_changes(report, lost ? &comparison.changes : NULL);
    kg_change_add(report, &comparison.losses);
}

static void add_names(struct kg_texts *all, const struct kg_texts *more, struct kg_arena *arena)
{
    for (size_t i = 0; i < more->count; i++)
        KG_PUSH(arena, all, more->items[i]);
    kg_text_sort_unique(all);
}

void kg_inventory_add_changes(struct kg_report *whole, const struct kg_inventory_changes *changes)
{
    if (!changes)
        return;
    if (!whole->changes)
        whole->changes = kg_arena_alloc(&whole->arena, 1, sizeof *whole->changes);
    struct kg_inventory_changes *sum = whole->changes;

    add_names(&sum->architectures_added, &changes->architectures_added, &whole->arena);
    add_names(&sum->architectures_removed, &changes->architectures_removed, &whole->arena);
    sum->types_added += changes->types_added;
    sum->types_removed += changes->types_removed;
    sum->solutions += changes->solutions;
    sum->sizes += changes->sizes;
}
