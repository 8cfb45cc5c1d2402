#include "validators/checkers/tensile_logic/diff/private.h"

#include "validators/checkers/tensile_logic/document/problem.h"
#include "validators/checkers/tensile_logic/document/value.h"
#include "validators/formats/equality.h"

struct changes {
    const struct kg_logic_pair *pair;
    json_t *list;
};

/* `before` and `after` are in words. `at` is where to point in NEW, and may be NULL. */
static void add_if_changed(struct changes *changes, const char *key, const char *before,
                           const char *after, const struct kg_node *at)
{
    const struct kg_logic_pair *pair = changes->pair;

    if (strcmp(before, after) != 0)
        json_array_append_new(changes->list,
                              json_pack("{so so so sI}", "key", kg_logic_side_text(pair, key),
                                        "before", kg_logic_side_text(pair, before), "after",
                                        kg_logic_side_text(pair, after), "line",
                                        (json_int_t)(at ? at->line : 1)));
}

/* A value that NEW lacks would have stood by its architecture. */
static void compare(struct changes *changes, const char *key, const struct kg_node *before,
                    const struct kg_node *after)
{
    struct kg_arena *arena = changes->pair->arena;

    if (!kg_equality_holds(before, after, KG_AS_PYTHON))
        add_if_changed(changes, key, kg_logic_value_describe(before, arena),
                       kg_logic_value_describe(after, arena),
                       after ? after : changes->pair->new.architecture);
}

/* Their order means nothing. */
static const char *devices_of(const struct kg_logic_document *document, struct kg_arena *arena)
{
    struct kg_texts names = { 0 };

    for (size_t i = 0; kg_node_item(document->device_names, i); i++)
        KG_PUSH(arena, &names, kg_logic_value_describe(&document->device_names->items[i], arena));
    kg_text_sort_unique(&names);
    return names.count ? kg_text_join(arena, &names, ", ")
                       : kg_logic_value_describe(document->device_names, arena);
}

/* `otherwise` is what the build takes where the file gives nothing. */
static void compare_with_default(struct changes *changes, const char *key,
                                 const struct kg_node *before, const struct kg_node *after,
                                 const char *otherwise)
{
    struct kg_arena *arena = changes->pair->arena;

    add_if_changed(
        changes, key, kg_node_truthy(before) ? kg_logic_value_describe(before, arena) : otherwise,
        kg_node_truthy(after) ? kg_logic_value_describe(after, arena) : otherwise, after);
}

json_t *kg_logic_header_changes(const struct kg_logic_pair *pair)
{
    const struct kg_logic_document *old = &pair->old, *new = &pair->new;
    struct changes changes = { pair, json_array() };

    compare(&changes, "ArchitectureName", old->architecture, new->architecture);
    compare(&changes, "CUCount", old->cu_count, new->cu_count);
    compare(&changes, "IsAPU", old->is_apu, new->is_apu);
    compare(&changes, "ScheduleName", old->schedule, new->schedule);
    add_if_changed(&changes, "DeviceNames", devices_of(old, pair->arena),
                   devices_of(new, pair->arena), new->device_names);
    compare_with_default(&changes, "LibraryType", old->library_type, new->library_type,
                         new->is_rocblas ? "Euclidean" : "none");
    compare_with_default(&changes, "PerfMetric", old->metric, new->metric, "DeviceEfficiency");
    if (old->rows.count && new->rows.count)
        compare(&changes, "IndexOrder", old->index_order, new->index_order);
    return changes.list;
}

/* Newer tools write more keys, at their defaults. So a key that only one side has counts only if it
 * is set, and if the problem has changed in what it computes. */
static void compare_member(struct changes *changes, const char *key, const struct kg_node *before,
                           const struct kg_node *after, bool is_other_problem)
{
    const struct kg_logic_pair *pair = changes->pair;
    const struct kg_logic_tables *tables = pair->new_side->tables;
    bool counts = before && after
                      ? !kg_equality_holds(before, after, KG_AS_PYTHON)
                      : is_other_problem && (kg_node_truthy(before) || kg_node_truthy(after));

    if (counts)
        add_if_changed(changes, key,
                       kg_logic_problem_value_in_words(tables, key, before, pair->arena),
                       kg_logic_problem_value_in_words(tables, key, after, pair->arena),
                       after ? after : pair->new.problem_type);
}

json_t *kg_logic_problem_type_changes(const struct kg_logic_pair *pair)
{
    const struct kg_node *old = pair->old.problem_type, *new = pair->new.problem_type;
    const struct kg_logic_tables *tables = pair->new_side->tables;
    struct kg_arena *arena = pair->arena;
    struct changes changes = { pair, json_array() };
    struct kg_map olds = { 0 }, news = { 0 };
    struct kg_texts keys = { 0 };
    bool is_other_problem = strcmp(kg_logic_problem_name(tables, old, arena),
                                   kg_logic_problem_name(tables, new, arena)) != 0;

    kg_logic_value_index(old, &olds, &keys, arena);
    kg_logic_value_index(new, &news, &keys, arena);
    kg_text_sort_unique(&keys);
    for (size_t i = 0; i < keys.count; i++)
        compare_member(&changes, keys.items[i], kg_map_get(&olds, keys.items[i]),
                       kg_map_get(&news, keys.items[i]), is_other_problem);
    return changes.list;
}
