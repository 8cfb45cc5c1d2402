#include "validators/checkers/tensile_logic/diff/private.h"

#include <inttypes.h>

#include "validators/checkers/tensile_logic/document/value.h"
#include "validators/formats/equality.h"

/* These number or name a solution, and do not shape its kernel. CustomKernelName chooses one. */
static const char *const labels[] = { "SolutionIndex", "SolutionUID",   "SolutionNameMin",
                                      "SolutionName",  "KernelNameMin", "KernelName",
                                      "BaseName",      "ProblemType" };

/* A tuner chooses these, and most of the other keys follow from them. */
static const char *const leading_keys[] = {
    "CustomKernelName", "CustomKernel",      "MacroTile0",         "MacroTile1",
    "DepthU",           "MatrixInstruction", "GlobalSplitU",       "StreamK",
    "WorkGroup",        "MIWaveTile",        "WorkGroupMapping",   "WorkGroupMappingXCC",
    "StaggerU",         "ScheduleIterAlg",   "PrefetchGlobalRead", "PrefetchLocalRead",
};

/* A solution's keys, over its defaults. */
struct parameters {
    struct kg_map values;
    struct kg_texts keys; /* a key may be here twice */
};

static struct parameters parameters_of(const struct kg_logic_document *document,
                                       const struct kg_logic_tables *tables, int64_t position,
                                       struct kg_arena *arena)
{
    struct parameters parameters = { 0 };
    bool has_defaults = !kg_node_is_list(document->root) || document->default_solution;

    for (size_t slot = 0; has_defaults && slot < tables->keys.count; slot++) {
        const char *key = tables->keys.names[slot].text;
        if (!tables->mapping_defaults[slot])
            continue;
        kg_map_put(&parameters.values, arena, key, tables->mapping_defaults[slot]);
        KG_PUSH(arena, &parameters.keys, key);
    }
    kg_logic_value_index(document->default_solution, &parameters.values, &parameters.keys, arena);
    kg_logic_value_index(document->solutions.items[position].whole, &parameters.values,
                         &parameters.keys, arena);
    for (size_t i = 0; i < KG_COUNT(labels); i++)
        kg_map_put(&parameters.values, arena, labels[i], NULL);
    return parameters;
}

static bool is_written_alike(const struct kg_node *a, const struct kg_node *b)
{
    if (a->tag != b->tag || a->size != b->size)
        return false;
    if (!kg_node_is_collection(a))
        return a->size == 0 || memcmp(a->text, b->text, a->size) == 0;
    for (size_t i = 0; i < kg_node_child_count(a); i++) {
        if (!is_written_alike(&a->items[i], &b->items[i]))
            return false;
    }
    return true;
}

/* Most solutions of a changed file are untouched, and this tells so without a map of their keys. */
static bool is_untouched(const struct kg_logic_pair *pair, const struct kg_node *old,
                         const struct kg_node *new)
{
    const struct kg_node *old_defaults = pair->old.default_solution,
                         *new_defaults = pair->new.default_solution;

    if (old->size != new->size || !old_defaults != !new_defaults ||
        (old_defaults && !is_written_alike(old_defaults, new_defaults)))
        return false;
    for (size_t i = 0; i < old->size; i++) {
        const struct kg_member *a = &old->members[i], *b = &new->members[i];
        if (!is_written_alike(&a->key, &b->key) ||
            !(is_written_alike(&a->value, &b->value) || kg_node_is_text(&a->key, labels[0])))
            return false;
    }
    return true;
}

static void add_difference(const struct kg_logic_pair *pair, json_t *differences, const char *key,
                           const struct parameters *old, const struct parameters *new)
{
    const struct kg_node *before = kg_map_get(&old->values, key),
                         *after = kg_map_get(&new->values, key);

    if (!before || !after || is_written_alike(before, after) ||
        kg_equality_holds(before, after, KG_AS_PYTHON))
        return;
    json_t *name = kg_logic_side_text(pair, key);
    json_object_set_new(
        differences, json_string_value(name),
        json_pack("[oo]", kg_logic_side_text(pair, kg_logic_value_describe(before, pair->arena)),
                  kg_logic_side_text(pair, kg_logic_value_describe(after, pair->arena))));
    json_decref(name);
}

static bool has_solution(const struct kg_logic_document *document, int64_t position)
{
    return (uint64_t)position < document->solutions.count;
}

static json_t *find_differences(const struct kg_logic_pair *pair, int64_t old_position,
                                int64_t new_position)
{
    bool had_one = has_solution(&pair->old, old_position),
         has_one = has_solution(&pair->new, new_position);
    struct kg_arena arena = { 0 };

    if (had_one != has_one)
        return json_pack("{s[ss]}", "the row's solution", had_one ? "present" : "missing",
                         has_one ? "present" : "missing");
    json_t *differences = json_object();
    if (!has_one || is_untouched(pair, pair->old.solutions.items[old_position].whole,
                                 pair->new.solutions.items[new_position].whole))
        return differences;
    struct parameters old = parameters_of(&pair->old, pair->old_side->tables, old_position, &arena);
    struct parameters new = parameters_of(&pair->new, pair->new_side->tables, new_position, &arena);
    for (size_t i = 0; i < KG_COUNT(leading_keys); i++)
        add_difference(pair, differences, leading_keys[i], &old, &new);
    for (size_t i = 0; i < new.keys.count; i++)
        add_difference(pair, differences, new.keys.items[i], &old, &new);
    kg_arena_free(&arena);
    return differences;
}

json_t *kg_logic_kernel_differences(struct kg_logic_kernel_pairs *kernels, int64_t old_position,
                                    int64_t new_position)
{
    const int64_t positions[] = { old_position, new_position };
    void **found =
        kg_map_slot(&kernels->by_positions, kernels->pair->arena, positions, sizeof positions);

    if (!*found) {
        *found = find_differences(kernels->pair, old_position, new_position);
        json_array_append_new(kernels->differences, *found);
    }
    return *found;
}

/* The keys that every solution of both files has. */
static struct kg_texts shared_keys(const struct kg_logic_pair *pair)
{
    const struct kg_logic_document *documents[] = { &pair->old, &pair->new };
    struct kg_texts keys = parameters_of(&pair->new, pair->new_side->tables, 0, pair->arena).keys;
    struct kg_arena arena = { 0 };

    for (size_t side = 0; side < KG_COUNT(documents); side++) {
        for (size_t i = 0; i < documents[side]->solutions.count; i++) {
            struct parameters own =
                parameters_of(documents[side], pair->new_side->tables, (int64_t)i, &arena);
            size_t kept = 0;
            for (size_t key = 0; key < keys.count; key++) {
                if (kg_map_get(&own.values, keys.items[key]))
                    keys.items[kept++] = keys.items[key];
            }
            keys.count = kept;
            kg_arena_reset(&arena);
        }
    }
    kg_arena_free(&arena);
    return keys;
}

/* Gives a digest of each solution's values for these keys, and adds them to the set. */
static uint64_t *digests_of(const struct kg_logic_pair *pair,
                            const struct kg_logic_document *document, const struct kg_texts *keys,
                            struct kg_map *set)
{
    uint64_t *digests = kg_arena_alloc(pair->arena, document->solutions.count, sizeof *digests);
    struct kg_arena arena = { 0 };
    struct kg_buffer values = { 0 };

    for (size_t i = 0; i < document->solutions.count; i++) {
        struct parameters own = parameters_of(document, pair->new_side->tables, (int64_t)i, &arena);
        values.length = 0;
        for (size_t key = 0; key < keys->count; key++)
            kg_equality_key(&values, kg_map_get(&own.values, keys->items[key]), KG_AS_PYTHON);
        digests[i] = kg_map_hash(values.data, values.length);
        *kg_map_slot(set, pair->arena, &digests[i], sizeof *digests) = digests;
        kg_arena_reset(&arena);
    }
    kg_arena_free(&arena);
    kg_buffer_free(&values);
    return digests;
}

static json_int_t count_missing(const uint64_t *digests, size_t count, const struct kg_map *set)
{
    json_int_t missing = 0;

    for (size_t i = 0; i < count; i++)
        missing += !kg_map_find(set, &digests[i], sizeof *digests);
    return missing;
}

json_t *kg_logic_kernel_counts(const struct kg_logic_pair *pair)
{
    size_t old_count = pair->old.solutions.count, new_count = pair->new.solutions.count;
    struct kg_map olds = { 0 }, news = { 0 };

    if (old_count == 0 || new_count == 0)
        return json_pack("{sI sI}", "added", (json_int_t)new_count, "removed",
                         (json_int_t)old_count);
    struct kg_texts keys = shared_keys(pair);
    const uint64_t *before = digests_of(pair, &pair->old, &keys, &olds);
    const uint64_t *after = digests_of(pair, &pair->new, &keys, &news);
    return json_pack("{sI sI}", "added", count_missing(after, new_count, &olds), "removed",
                     count_missing(before, old_count, &news));
}

const char *kg_logic_kernel_name(const struct kg_logic_document *document, int64_t position,
                                 struct kg_arena *arena)
{
    if (!has_solution(document, position))
        return NULL;
    const char *name = kg_node_string(
        arena, kg_logic_document_setting(&document->solutions.items[position], KG_KEY_NAME));
    return name && *name ? name : kg_arena_printf(arena, "solution %" PRId64, position);
}
