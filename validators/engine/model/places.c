#include "validators/engine/model/places.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "validators/base/digest.h"
#include "validators/base/map.h"
#include "validators/base/text.h"

uint64_t kg_place_key(const char *subject, const char *detail)
{
    return (uint64_t)(subject ? kg_digest_short(subject) : 0) << 32 | kg_digest_short(detail);
}

uint32_t kg_place_subject(uint64_t key)
{
    return (uint32_t)(key >> 32);
}

void kg_places_add(struct kg_places *places, struct kg_arena *arena, uint64_t key, uint32_t line,
                   const char *message)
{
    KG_PUSH(arena, places, (struct kg_place){ key, key, line, message });
}

struct kg_places *kg_places_copy(const struct kg_places *places, struct kg_arena *arena)
{
    if (!places || places->count == 0)
        return NULL;
    struct kg_places copy = { kg_arena_copy(arena, places->items,
                                            places->count * sizeof *places->items),
                              places->count, places->count };
    for (size_t i = 0; i < copy.count; i++)
        copy.items[i].message = kg_arena_strdup(arena, copy.items[i].message);
    return kg_arena_copy(arena, &copy, sizeof copy);
}

/* Each place is a word: LINE:KEY, or LINE:KEY:ORIGIN. */
const char *kg_places_encode(const struct kg_places *places, struct kg_arena *arena)
{
    struct kg_buffer text = { 0 };

    for (size_t i = 0; places && i < places->count; i++) {
        const struct kg_place *place = &places->items[i];
        kg_buffer_printf(&text, "%s%" PRIu32 ":%" PRIx64, i ? " " : "", place->line, place->key);
        if (place->origin != place->key)
            kg_buffer_printf(&text, ":%" PRIx64, place->origin);
    }
    return text.length ? kg_buffer_finish(&text, arena) : NULL;
}

struct kg_places *kg_places_decode(const char *text, struct kg_arena *arena)
{
    struct kg_places places = { 0 };

    for (char *end; text && *text; text = end) {
        struct kg_place place = { .line = (uint32_t)strtoul(text, &end, 10) };
        if (*end != ':')
            return NULL;
        place.key = strtoull(end + 1, &end, 16);
        place.origin = *end == ':' ? strtoull(end + 1, &end, 16) : place.key;
        KG_PUSH(arena, &places, place);
    }
    return places.count ? kg_arena_copy(arena, &places, sizeof places) : NULL;
}

bool kg_places_equal(const struct kg_places *a, const struct kg_places *b)
{
    if (!a || !b || a->count != b->count)
        return a == b;
    for (size_t i = 0; i < a->count; i++) {
        if (a->items[i].key != b->items[i].key || a->items[i].origin != b->items[i].origin ||
            a->items[i].line != b->items[i].line)
            return false;
    }
    return true;
}

bool kg_places_are_among(const struct kg_places *places, const struct kg_places *known)
{
    struct kg_arena arena = { 0 };
    struct kg_map keys = { 0 };
    bool all = true;

    for (size_t i = 0; known && i < known->count; i++) {
        *kg_map_slot(&keys, &arena, &known->items[i].key, sizeof(uint64_t)) = &keys;
        *kg_map_slot(&keys, &arena, &known->items[i].origin, sizeof(uint64_t)) = &keys;
    }
    for (size_t i = 0; places && i < places->count && all; i++)
        all = kg_map_find(&keys, &places->items[i].key, sizeof(uint64_t)) ||
              kg_map_find(&keys, &places->items[i].origin, sizeof(uint64_t));
    kg_arena_free(&arena);
    return all;
}
