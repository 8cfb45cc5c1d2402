#include "validators/base/map.h"

#include <string.h>
#include <sys/auxv.h>

struct kg_map_entry {
    const char *key;
    size_t length;
    uint64_t hash;
    void *value;
};

static uint64_t mix(uint64_t a, uint64_t b)
{
    __uint128_t product = (__uint128_t)a * b;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

/* The hash is keyed with the kernel's random bytes, so that nobody can write a file whose keys
 * collide. */
uint64_t kg_map_hash(const void *bytes, size_t length)
{
    const char *key = bytes;
    uint64_t seed[2];

    memcpy(seed, (const void *)getauxval(AT_RANDOM), sizeof seed);
    uint64_t hash = seed[0] ^ length;
    for (size_t at = 0; at < length; at += 8) {
        uint64_t word = 0;
        if (length - at >= 8)
            memcpy(&word, key + at, 8); /* a fixed size needs no call */
        else
            memcpy(&word, key + at, length - at);
        hash = mix(hash ^ word, seed[1] | 1);
    }
    return mix(hash, 0x9e3779b97f4a7c15U);
}

/* The lanes do not wait for each other's multiplications. */
uint64_t kg_map_hash_long(const void *bytes, size_t length)
{
    const char *at = bytes;
    uint64_t lanes[4], words[2 * KG_COUNT(lanes)], seed = kg_map_hash(&length, sizeof length);

    for (size_t i = 0; i < KG_COUNT(lanes); i++)
        lanes[i] = mix(seed + i, 0x9e3779b97f4a7c15U);
    for (; length >= sizeof words; at += sizeof words, length -= sizeof words) {
        memcpy(words, at, sizeof words);
#pragma GCC unroll 4
        for (size_t i = 0; i < KG_COUNT(lanes); i++)
            lanes[i] = mix(lanes[i] ^ words[2 * i], seed ^ words[2 * i + 1]);
    }
    return kg_map_hash(lanes, sizeof lanes) + kg_map_hash(at, length);
}

static struct kg_map_entry *probe(const struct kg_map *map, const void *key, size_t length,
                                  uint64_t hash)
{
    for (size_t at = hash;; at++) {
        struct kg_map_entry *entry = &map->entries[at & (map->capacity - 1)];
        if (!entry->key || (entry->hash == hash && entry->length == length &&
                            memcmp(entry->key, key, length) == 0))
            return entry;
    }
}

static void grow(struct kg_map *map, struct kg_arena *arena)
{
    struct kg_map old = *map;

    map->capacity = old.capacity ? 2 * old.capacity : 16;
    map->entries = kg_arena_alloc(arena, map->capacity, sizeof *map->entries);
    for (size_t i = 0; i < old.capacity; i++) {
        const struct kg_map_entry *entry = &old.entries[i];
        if (entry->key)
            *probe(map, entry->key, entry->length, entry->hash) = *entry;
    }
}

void **kg_map_slot(struct kg_map *map, struct kg_arena *arena, const void *key, size_t length)
{
    if (4 * map->count >= 3 * map->capacity)
        grow(map, arena);
    uint64_t hash = kg_map_hash(key, length);
    struct kg_map_entry *entry = probe(map, key, length, hash);
    if (!entry->key) {
        *entry = (struct kg_map_entry){ kg_arena_copy(arena, key, length), length, hash, NULL };
        map->count++;
    }
    return &entry->value;
}

void *kg_map_find(const struct kg_map *map, const void *key, size_t length)
{
    return map->count ? probe(map, key, length, kg_map_hash(key, length))->value : NULL;
}

void kg_map_put(struct kg_map *map, struct kg_arena *arena, const char *key, const void *value)
{
    *kg_map_slot(map, arena, key, strlen(key)) = (void *)value;
}

void *kg_map_get(const struct kg_map *map, const char *key)
{
    return kg_map_find(map, key, strlen(key));
}

bool kg_map_add(struct kg_map *map, struct kg_arena *arena, const char *key)
{
    void **slot = kg_map_slot(map, arena, key, strlen(key));
    bool added = !*slot;

    if (added)
        *slot = map;
    return added;
}
