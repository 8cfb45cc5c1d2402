#include "validators/engine/model/totals.h"

#include <string.h>

#include "validators/base/text.h"

static void add_name(json_t *names, json_t *name)
{
    size_t at = 0;

    while (at < json_array_size(names) && json_is_string(json_array_get(names, at)) &&
           strcmp(json_string_value(json_array_get(names, at)), json_string_value(name)) < 0)
        at++;
    if (!json_equal(json_array_get(names, at), name))
        json_array_insert(names, at, name);
}

/* Gives a new reference, which may be to `total`. What it takes from `more` is copied. */
static json_t *sum_of(json_t *total, json_t *more)
{
    const char *key;
    json_t *item;
    size_t i;

    if (!total || json_typeof(total) != json_typeof(more))
        return json_deep_copy(more);
    if (json_is_integer(total))
        return json_integer(
            (int64_t)((uint64_t)json_integer_value(total) + (uint64_t)json_integer_value(more)));
    json_object_foreach(more, key, item)
        json_object_set_new(total, key, sum_of(json_object_get(total, key), item));
    json_array_foreach(more, i, item)
    {
        if (json_is_string(item))
            add_name(total, item);
        else if (json_is_integer(item) && i < json_array_size(total))
            json_array_set_new(total, i, sum_of(json_array_get(total, i), item));
        else
            json_array_append_new(total, json_deep_copy(item));
    }
    return json_incref(total);
}

void kg_totals_add(json_t **total, json_t *more)
{
    json_t *before = *total;

    if (!more)
        return;
    *total = sum_of(before, more);
    json_decref(before);
    json_decref(more);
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

void kg_totals_sort(json_t **total)
{
    struct kg_arena arena = { 0 };
    json_t *unsorted = *total;

    *total = sorted(unsorted, &arena);
    json_decref(unsorted);
    kg_arena_free(&arena);
}
