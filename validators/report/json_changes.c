#include "validators/report/json_changes.h"

static json_t *write_names(const struct kg_texts *names)
{
    json_t *list = json_array();

    for (size_t i = 0; i < names->count; i++)
        json_array_append_new(list, json_string(names->items[i]));
    return list;
}

json_t *kg_json_changes_write(const struct kg_inventory_changes *changes)
{
    if (!changes)
        return NULL;
    return json_pack("{s{so so} s{sI sI} sI sI}", "architectures", "added",
                     write_names(&changes->architectures_added), "removed",
                     write_names(&changes->architectures_removed), "problem_types", "added",
                     (json_int_t)changes->types_added, "removed",
                     (json_int_t)changes->types_removed, "solutions",
                     (json_int_t)changes->solutions, "sizes", (json_int_t)changes->sizes);
}

static struct kg_texts read_names(const json_t *list, struct kg_arena *arena)
{
    struct kg_texts names = { 0 };

    for (size_t i = 0; i < json_array_size(list); i++) {
        if (json_is_string(json_array_get(list, i)))
            KG_PUSH(arena, &names,
                    kg_arena_strdup(arena, json_string_value(json_array_get(list, i))));
    }
    return names;
}

struct kg_inventory_changes *kg_json_changes_read(const json_t *json, struct kg_arena *arena)
{
    const json_t *architectures = json_object_get(json, "architectures"),
                 *types = json_object_get(json, "problem_types");
    const struct kg_inventory_changes changes = {
        .architectures_added = read_names(json_object_get(architectures, "added"), arena),
        .architectures_removed = read_names(json_object_get(architectures, "removed"), arena),
        .types_added = json_integer_value(json_object_get(types, "added")),
        .types_removed = json_integer_value(json_object_get(types, "removed")),
        .solutions = json_integer_value(json_object_get(json, "solutions")),
        .sizes = json_integer_value(json_object_get(json, "sizes")),
    };

    return json_is_object(json) ? kg_arena_copy(arena, &changes, sizeof changes) : NULL;
}
