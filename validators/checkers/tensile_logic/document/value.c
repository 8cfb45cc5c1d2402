#include "validators/checkers/tensile_logic/document/value.h"

#include <inttypes.h>
#include <math.h>

bool kg_logic_value_other_whole(const struct kg_node *node, int64_t *value)
{
    if (kg_number_int64(node, value))
        return true;
    double number = kg_number_double(node);
    if (number != floor(number) || fabs(number) >= 0x1p63)
        return false;
    *value = (int64_t)number;
    return true;
}

bool kg_logic_value_integer(const struct kg_node *node, int64_t *value)
{
    return kg_node_type(node) == KG_INT && kg_number_int64(node, value);
}

bool kg_logic_value_wholes(const struct kg_node *list, size_t count, int64_t *values)
{
    if (!kg_node_is_list(list) || list->size != count)
        return false;
    for (size_t i = 0; i < count; i++) {
        if (!kg_logic_value_whole(&list->items[i], &values[i]))
            return false;
    }
    return true;
}

char *kg_logic_value_spell(struct kg_arena *arena, const int64_t *values, size_t count)
{
    struct kg_buffer text = { 0 };

    kg_buffer_putc(&text, '[');
    for (size_t i = 0; i < count; i++)
        kg_buffer_printf(&text, "%s%" PRId64, i ? ", " : "", values[i]);
    kg_buffer_putc(&text, ']');
    return kg_buffer_finish(&text, arena);
}

const char *kg_logic_value_describe(const struct kg_node *value, struct kg_arena *arena)
{
    if (!kg_logic_value_is_given(value))
        return "none";
    return value->size && !kg_node_is_collection(value) ? kg_node_text(arena, value)
                                                        : kg_node_describe(arena, value);
}

void kg_logic_value_index(const struct kg_node *map, struct kg_map *values, struct kg_texts *keys,
                          struct kg_arena *arena)
{
    for (size_t i = 0; kg_node_is_map(map) && i < map->size; i++) {
        const struct kg_member *member = &map->members[i];
        if (kg_node_is_collection(&member->key))
            continue;
        const char *key = kg_arena_strndup(arena, member->key.text, member->key.size);
        kg_map_put(values, arena, key, &member->value);
        KG_PUSH(arena, keys, key);
    }
}
