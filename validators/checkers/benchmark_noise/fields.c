#include "validators/checkers/benchmark_noise/private.h"

#include <math.h>
#include <string.h>

#include "validators/formats/number.h"

double kg_field_number(const struct kg_node *map, const char *key)
{
    const struct kg_node *value = kg_node_get(map, key);
    return kg_number_is(value) ? kg_number_double(value) : NAN;
}

bool kg_field_is_true(const struct kg_node *map, const char *key)
{
    const struct kg_node *value = kg_node_get(map, key);
    return kg_node_type(value) == KG_BOOL && kg_node_truthy(value);
}

const char *kg_field_text(struct kg_arena *arena, const struct kg_node *map, const char *key)
{
    const char *text = kg_node_string(arena, kg_node_get(map, key));
    return text && *text ? kg_field_name(arena, text) : NULL;
}

double kg_field_seconds_per_unit(const struct kg_node *unit)
{
    static const struct {
        const char *name;
        double seconds;
    } units[] = { { "ns", 1e-9 }, { "us", 1e-6 }, { "ms", 1e-3 }, { "s", 1 } };

    for (size_t i = 0; i < KG_COUNT(units); i++) {
        if (kg_node_is_text(unit, units[i].name))
            return units[i].seconds;
    }
    return NAN;
}

const char *kg_field_name(struct kg_arena *arena, const char *text)
{
    enum { KEPT_BYTES = 200 };
    char digest[KG_SHA256_HEX_SIZE];
    size_t length = strlen(text);
    int end = KEPT_BYTES;

    if (length <= KG_MAX_NAME_BYTES)
        return text;
    while ((text[end] & 0xc0) == 0x80)
        end--;
    kg_digest_sha256_hex(digest, text, length);
    return kg_arena_printf(arena, "%.*s... %.16s", end, text, digest);
}

struct pair {
    const char *key;
    const struct kg_node *value;
};

static int by_key(const void *a, const void *b)
{
    return strcmp(((const struct pair *)a)->key, ((const struct pair *)b)->key);
}

static void append_value(struct kg_buffer *out, struct kg_arena *arena, const struct kg_node *value)
{
    if (kg_node_is_map(value)) {
        kg_buffer_putc(out, '{');
        kg_field_append_pairs(out, arena, value);
        kg_buffer_putc(out, '}');
    } else if (kg_node_is_list(value)) {
        kg_buffer_putc(out, '[');
        for (size_t i = 0; i < value->size; i++) {
            kg_buffer_puts(out, i ? ", " : "");
            append_value(out, arena, &value->items[i]);
        }
        kg_buffer_putc(out, ']');
    } else {
        kg_buffer_puts(out, kg_node_text(arena, value));
    }
}

void kg_field_append_pairs(struct kg_buffer *out, struct kg_arena *arena, const struct kg_node *map)
{
    KG_VECTOR(struct pair) pairs = { 0 };

    for (size_t i = 0; i < map->size; i++) {
        const struct kg_member *member = &map->members[i];
        KG_PUSH(arena, &pairs, (struct pair){ kg_node_text(arena, &member->key), &member->value });
    }
    KG_SORT(&pairs, by_key);
    for (size_t i = 0; i < pairs.count; i++) {
        kg_buffer_printf(out, "%s%s=", i ? ", " : "", pairs.items[i].key);
        append_value(out, arena, pairs.items[i].value);
    }
}
