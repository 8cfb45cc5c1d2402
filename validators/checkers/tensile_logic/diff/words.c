#include "validators/checkers/tensile_logic/diff/private.h"

#include <math.h>

const char *kg_logic_words_text(const json_t *object, const char *key)
{
    return kg_text_or(json_string_value(json_object_get(object, key)), "");
}

size_t kg_logic_words_count(const json_t *object, const char *key)
{
    return (size_t)json_integer_value(json_object_get(object, key));
}

bool kg_logic_words_row_is(const json_t *row, enum kg_logic_row_change change)
{
    const json_t *changes = json_object_get(row, "changes");

    for (size_t i = 0; i < json_array_size(changes); i++) {
        if (kg_text_equal(json_string_value(json_array_get(changes, i)),
                          kg_logic_row_change_names[change]))
            return true;
    }
    return false;
}

const char *kg_logic_words_size(const json_t *row, struct kg_arena *arena)
{
    const json_t *numbers = json_object_get(row, "size");
    bool is_range = json_array_size(numbers) == KG_LOGIC_RANGE_SIZES;
    struct kg_buffer text = { 0 };

    for (size_t i = 0; i < json_array_size(numbers); i++) {
        json_int_t number = json_integer_value(json_array_get(numbers, i));
        kg_buffer_puts(&text, i == 0 ? "" : is_range && i % 2 ? ".." : " x ");
        if (is_range && number == -1)
            kg_buffer_puts(&text, "any");
        else
            kg_buffer_printf(&text, "%" JSON_INTEGER_FORMAT, number);
    }
    return kg_buffer_finish(&text, arena);
}

static double speed_of(const json_t *row, const char *side)
{
    const json_t *speed = json_object_get(json_object_get(row, side), "speed");
    return json_is_null(speed) ? INFINITY : json_number_value(speed);
}

const char *kg_logic_words_speed(const json_t *row, const char *side, struct kg_arena *arena)
{
    double speed = speed_of(row, side);
    return speed > 0 ? kg_arena_printf(arena, "%.9g", speed) : "unmeasured";
}

double kg_logic_words_gain(const json_t *row)
{
    double before = speed_of(row, "before"), after = speed_of(row, "after");
    return before > 0 && after > 0 ? 100 * (after / before - 1) : NAN;
}

const char *kg_logic_words_differences(const json_t *row, size_t most, struct kg_arena *arena)
{
    json_t *differences = json_object_get(row, "differences"), *values;
    struct kg_buffer text = { 0 };
    size_t count = 0;
    const char *key;

    json_object_foreach(differences, key, values)
    {
        if (count++ < most)
            kg_buffer_printf(&text, "%s%s %s → %s", text.length ? ", " : "", key,
                             kg_text_or(json_string_value(json_array_get(values, 0)), ""),
                             kg_text_or(json_string_value(json_array_get(values, 1)), ""));
    }
    if (count > most)
        kg_buffer_printf(&text, ", and %zu more", count - most);
    return count ? kg_buffer_finish(&text, arena) : "the same kernel";
}

const char *kg_logic_words_new_value(const json_t *change)
{
    const char *value = kg_logic_words_text(change, "after");

    if (strcmp(kg_logic_words_text(change, "key"), "CUCount") == 0 && strcmp(value, "none") == 0)
        return "none, so this tuning is offered to GPUs with any number of CUs";
    return value;
}
