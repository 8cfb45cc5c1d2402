#include "validators/formats/builder.h"

#include <stdlib.h>
#include <string.h>

#include "validators/base/map.h"
#include "validators/formats/equality.h"

/* Up to here, comparing each key with the earlier ones is cheaper than hashing. */
enum { FEW_MEMBERS = 32 };

void kg_builder_grow(struct kg_builder *builder)
{
    builder->capacity = builder->capacity ? 2 * builder->capacity : 1024;
    builder->stack = kg_memory_resize(builder->stack, builder->capacity, sizeof *builder->stack);
}

static struct kg_node *scan_for(struct kg_node *first, const struct kg_node *end,
                                const struct kg_node *key)
{
    for (struct kg_node *earlier = first; earlier < end; earlier += 2) {
        if (key->tag == KG_STRING && earlier->tag == KG_STRING
                ? key->size == earlier->size && memcmp(key->text, earlier->text, key->size) == 0
                : kg_equality_holds(key, earlier, KG_AS_PYTHON))
            return earlier;
    }
    return NULL;
}

struct key_index {
    struct kg_arena arena;
    struct kg_map places;
    struct kg_buffer key;
};

/* Finds an earlier key, or notes that this one will stand at `place`. */
static struct kg_node *look_up(struct key_index *index, struct kg_node *place,
                               const struct kg_node *key)
{
    index->key.length = 0;
    kg_equality_key(&index->key, key, KG_AS_PYTHON);
    void **slot = kg_map_slot(&index->places, &index->arena, index->key.data, index->key.length);
    struct kg_node *earlier = *slot;
    if (!earlier)
        *slot = place;
    return earlier;
}

void kg_builder_drop_duplicates(struct kg_builder *builder, size_t start)
{
    size_t count = (builder->count - start) / 2;
    struct key_index index = { 0 };

    if (count < 2)
        return;
    struct kg_node *first = builder->stack + start, *kept = first;
    for (const struct kg_node *key = first; key < first + 2 * count; key += 2) {
        struct kg_node *earlier =
            count <= FEW_MEMBERS ? scan_for(first, kept, key) : look_up(&index, kept, key);
        if (!earlier) {
            *kept++ = key[0];
            *kept++ = key[1];
            continue;
        }
        earlier[1] = key[1];
        if (!builder->duplicate_key)
            builder->duplicate_key = kg_arena_copy(builder->arena, key, sizeof *key);
    }
    builder->count = (size_t)(kept - builder->stack);
    kg_arena_free(&index.arena);
    kg_buffer_free(&index.key);
}

struct kg_document kg_builder_document(struct kg_builder *builder)
{
    const struct kg_node *root = &builder->stack[builder->count - 1];
    return (struct kg_document){ kg_arena_copy(builder->arena, root, sizeof *root),
                                 builder->duplicate_key };
}

void kg_builder_free(struct kg_builder *builder)
{
    free(builder->stack);
}
