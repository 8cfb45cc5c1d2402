#include "validators/checkers/tensile_logic/range_pairs.h"

#include <stdlib.h>

#include "validators/base/path.h"
#include "validators/formats/equality.h"

struct fact {
    const char *name, *shown;
    const char *key; /* equal values have equal bytes here */
    size_t key_length;
    uint32_t line;
};

/* One thread fills it. */
struct side {
    const struct kg_logic_file *file;
    struct kg_arena arena;
    KG_VECTOR(struct fact) facts;
};

struct kg_logic_range_pair {
    struct side range, equality;
};

static int by_path(const void *path, const void *file)
{
    return strcmp(path, ((const struct kg_logic_file *)file)->path);
}

void kg_logic_range_pairs_find(struct kg_logic_run *run)
{
    struct kg_arena *arena = run->check->arena;

    for (struct kg_logic_file *file = run->files.items; file < run->files.items + run->files.count;
         file++) {
        const char *folder = strstr(file->path, "Range/") ? kg_path_folder(arena, file->path) : "";
        if (strcmp(kg_path_name(folder), "Range") != 0)
            continue;
        const char *path =
            kg_path_join(arena, kg_path_join(arena, kg_path_folder(arena, folder), "Equality"),
                         kg_path_name(file->path));
        struct kg_logic_file *partner =
            bsearch(path, run->files.items, run->files.count, sizeof *file, by_path);
        if (!partner)
            continue;
        struct kg_logic_range_pair *pair = kg_arena_alloc(arena, 1, sizeof *pair);
        pair->range.file = file;
        pair->equality.file = partner;
        file->range_pair = partner->range_pair = pair;
        KG_PUSH(arena, &run->range_pairs, pair);
    }
}

static void add_fact(struct side *side, const char *name, const struct kg_node *value)
{
    struct kg_buffer key = { 0 };

    kg_equality_key(&key, value, KG_AS_PYTHON);
    KG_PUSH(&side->arena, &side->facts,
            (struct fact){ name, kg_node_describe(&side->arena, value),
                           kg_arena_copy(&side->arena, key.data, key.length), key.length,
                           value ? value->line : 0 });
    kg_buffer_free(&key);
}

void kg_logic_range_pairs_note(const struct kg_logic_visit *visit)
{
    static const char usual[] = "DeviceEfficiency";
    static const struct kg_node usual_metric = { .text = usual,
                                                 .size = sizeof usual - 1,
                                                 .tag = KG_STRING };
    const struct kg_logic_document *document = &visit->document;
    const struct kg_node *problem = document->problem_type;
    struct kg_logic_range_pair *pair = visit->file->range_pair;
    struct kg_map seen = { 0 };

    if (!pair)
        return;
    struct side *side = pair->range.file == visit->file ? &pair->range : &pair->equality;
    add_fact(side, "the schedule", document->schedule);
    add_fact(side, "the architecture", document->architecture);
    add_fact(side, "the CU count", document->cu_count);
    add_fact(side, "the device list", document->device_names);
    add_fact(side, "the metric",
             kg_node_truthy(document->metric) ? document->metric : &usual_metric);
    /* Of a key that is written twice, the last counts. */
    for (size_t i = kg_node_is_map(problem) ? problem->size : 0; i-- > 0;) {
        const char *key = kg_node_string(visit->arena, &problem->members[i].key);
        if (key && kg_map_add(&seen, visit->arena, key))
            add_fact(side, kg_arena_printf(&side->arena, "the problem type's %s", key),
                     &problem->members[i].value);
    }
}

/* Upstream fills in each problem type's defaults, which are not known here. So a key that only one
 * of the files has is not compared. */
static void compare(struct kg_check *check, struct kg_logic_range_pair *pair)
{
    struct side *range = &pair->range, *equality = &pair->equality;
    struct kg_where where = { .path = range->file->path };
    struct kg_texts differences = { 0 };
    struct kg_map by_name = { 0 };

    for (size_t i = 0; i < equality->facts.count; i++)
        kg_map_put(&by_name, &range->arena, equality->facts.items[i].name,
                   &equality->facts.items[i]);
    for (size_t i = 0; i < range->facts.count; i++) {
        const struct fact *here = &range->facts.items[i], *there = kg_map_get(&by_name, here->name);
        if (!there || (here->key_length == there->key_length &&
                       memcmp(here->key, there->key, here->key_length) == 0))
            continue;
        if (where.count++ == 0)
            where.line = here->line;
        KG_PUSH(&range->arena, &differences,
                kg_arena_printf(&range->arena, "%s is %s here and %s there", here->name,
                                here->shown, there->shown));
    }
    if (differences.count)
        kg_check_report(check, &kg_logic_rules[KG_LOGIC_RANGE_SIBLING], &where,
                        "the file differs from %s: %s", equality->file->path,
                        kg_text_join(&range->arena, &differences, "; "));
}

void kg_logic_range_pairs_compare(struct kg_logic_run *run)
{
    for (size_t i = 0; i < run->range_pairs.count; i++) {
        struct kg_logic_range_pair *pair = run->range_pairs.items[i];
        if (pair->range.facts.count && pair->equality.facts.count)
            compare(run->check, pair);
        else
            kg_check_skipped(run->check, &kg_logic_rules[KG_LOGIC_RANGE_SIBLING],
                             pair->range.file->path, NULL);
        kg_arena_free(&pair->range.arena);
        kg_arena_free(&pair->equality.arena);
    }
}
