/* What each GPU has gained and lost since the baseline. */
#include "validators/checkers/device_library/support/support.h"
#include "validators/checkers/device_library/workload/workload.h"
#include "validators/engine/compare/inventory.h"
#include "validators/engine/model/totals.h"

const struct kg_rule kg_support_change_rules[] = {
    {
        .id = "change.lost-support",
        .severity = KG_ERROR,
        .summary =
            "A GPU no longer has a kernel for types and transposes that the baseline served.",
        .remedy = "Restore the logic file or the shard. If it was dropped on purpose, waive this "
                  "finding.",
        .extra = true,
    },
    { 0 },
};

/* One GPU in one report. The members are NULL if the report did not look at it. */
struct side {
    json_t *served, *figures;
};

static struct side side_of(const struct kg_report *report, const char *gpu)
{
    return (struct side){ json_object_get(json_object_get(report->summary, "support"), gpu),
                          json_object_get(json_object_get(report->summary, "gpus"), gpu) };
}

/* The cells of one side that the other is known not to serve. */
static json_t *cells_beyond(struct side side, struct side other)
{
    json_t *cells = json_object(), *list, *pair;
    const char *types;
    size_t i;

    json_object_foreach(side.served, types, list)
    {
        json_array_foreach(list, i, pair)
        {
            const char *transposes = json_string_value(pair);
            if (transposes && !kg_support_has(other.served, types, transposes) &&
                !kg_support_has(json_object_get(other.figures, "unjudged"), types, transposes))
                kg_support_put(cells, types, transposes);
        }
    }
    return cells;
}

static void note_lost(struct kg_changes *changes, const char *gpu, json_t *lost)
{
    json_t *list, *pair;
    const char *types;
    size_t i;

    json_object_foreach(lost, types, list)
    {
        json_array_foreach(list, i, pair)
            kg_change_note(changes, kg_support_change_rules,
                           kg_arena_printf(&changes->report->arena, "%s %s %s", gpu, types,
                                           json_string_value(pair)),
                           "%s no longer serves %s, %s, at m = n = k = %d", gpu, types,
                           json_string_value(pair), KG_SUPPORT_SIZE);
    }
}

/* A baseline that named a CU count may have served what only those rows hold. */
static bool is_other_gpu(const struct kg_report *before, const struct kg_report *after,
                         const char *gpu, struct kg_arena *arena)
{
    const char *named = kg_settings_value(&before->options, "architecture");

    return named && strstr(named, kg_arena_printf(arena, "%s_", gpu)) &&
           !kg_text_equal(named, kg_settings_value(&after->options, "architecture"));
}

/* A GPU that has come or gone has one side, and the inventory's rule reports its loss. */
static void compare_gpu(struct kg_changes *changes, const struct kg_report *before,
                        const struct kg_report *after, const char *gpu)
{
    struct side old = side_of(before, gpu), new = side_of(after, gpu);

    if ((!old.served && json_object_get(before->inventory, gpu)) ||
        (!new.served &&json_object_get(after->inventory, gpu)) ||
        is_other_gpu(before, after, gpu, &changes->report->arena))
        return;
    json_t *lost = cells_beyond(old, new);
    if (new.served)
        note_lost(changes, gpu, lost);
    kg_totals_add(&changes->figures,
                  json_pack("{s{s{sO* sO* so so}}}", "gpus", gpu, "before", old.figures, "after",
                            new.figures, "gained", cells_beyond(new, old), "lost", lost));
}

void kg_support_compare(struct kg_changes *changes, const struct kg_report *before,
                        const struct kg_report *after)
{
    json_t *old = json_object_get(before->summary, "support"),
           *new = json_object_get(after->summary, "support"), *cells;
    const char *gpu;

    kg_inventory_compare(changes, before, after);
    if (!old || !new)
        return;
    json_object_foreach(old, gpu, cells) compare_gpu(changes, before, after, gpu);
    json_object_foreach(new, gpu, cells)
    {
        if (!json_object_get(old, gpu))
            compare_gpu(changes, before, after, gpu);
    }
    kg_workload_compare(changes, before, after);
}

/* The subject of a lost cell is a GPU, its types and its transposes. */
bool kg_support_has_again(const struct kg_report *report, const char *subject)
{
    struct kg_arena arena = { 0 };
    struct kg_texts words = kg_text_split(&arena, subject, " ");
    bool has_again =
        words.count == 3 && strchr(words.items[1], '/')
            ? kg_support_has(side_of(report, words.items[0]).served, words.items[1], words.items[2])
            : kg_inventory_has_again(report, subject);

    kg_arena_free(&arena);
    return has_again;
}
