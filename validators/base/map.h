/* A hash map from bytes to a pointer, in an arena. A zeroed struct is empty. It has no iteration,
 * so no output can depend on its order. */
#ifndef KG_BASE_MAP_H
#define KG_BASE_MAP_H

#include "validators/base/arena.h"

struct kg_map {
    struct kg_map_entry *entries;
    size_t count, capacity;
};

/* The key's value, to read or set; NULL at first. The key is copied. Good until the next call. */
void **kg_map_slot(struct kg_map *map, struct kg_arena *arena, const void *key, size_t length);
/* NULL when absent. */
void *kg_map_find(const struct kg_map *map, const void *key, size_t length);

/* The hash that maps use. It differs from process to process, so no input can aim at a collision.
 */
uint64_t kg_map_hash(const void *bytes, size_t length);
/* Another such hash, which is several times as fast on whole files. */
uint64_t kg_map_hash_long(const void *bytes, size_t length);

/* The same for text keys. */
void kg_map_put(struct kg_map *map, struct kg_arena *arena, const char *key, const void *value);
void *kg_map_get(const struct kg_map *map, const char *key);
/* For a set of texts: true when the key was not there yet. */
bool kg_map_add(struct kg_map *map, struct kg_arena *arena, const char *key);

#endif
