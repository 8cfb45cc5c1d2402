/* What the readers share: finished nodes wait on a stack until their collection closes, and then
 * move to the arena side by side. So there is no allocation per scalar. */
#ifndef KG_FORMATS_BUILDER_H
#define KG_FORMATS_BUILDER_H

#include "validators/formats/node.h"

/* Every walk over a document recurses, and libyaml's cost is quadratic in the depth. */
enum { KG_MAX_DEPTH = 200 };

/* Sizes and positions are 32 bits wide. */
#define KG_MAX_DOCUMENT_BYTES (UINT64_C(1) << 31)

struct kg_document {
    const struct kg_node *root;
    const struct kg_node *duplicate_key; /* a key written twice in one mapping, or NULL */
};

/* Set arena, zero the rest. */
struct kg_builder {
    struct kg_arena *arena;
    struct kg_node *stack;
    size_t count, capacity;
    const struct kg_node *duplicate_key;
};

void kg_builder_grow(struct kg_builder *builder);

static inline void kg_builder_push(struct kg_builder *builder, struct kg_node node)
{
    if (builder->count == builder->capacity)
        kg_builder_grow(builder);
    builder->stack[builder->count++] = node;
}

/* Replaces the nodes from `start` up (items, or keys and values in turn) with their collection,
 * whose tag and position are given. */
static inline void kg_builder_close(struct kg_builder *builder, size_t start,
                                    struct kg_node collection)
{
    size_t count = builder->count - start;

    collection.size = (uint32_t)(collection.tag == KG_LIST ? count : count / 2);
    collection.items =
        count ? kg_arena_copy(builder->arena, builder->stack + start, count * sizeof collection)
              : NULL;
    builder->count = start;
    kg_builder_push(builder, collection);
}

/* Leaves one member per key among those from `start` up: in the first one's place, with the last
 * one's value, as in a Python dict. Notes the first repeat in duplicate_key. */
void kg_builder_drop_duplicates(struct kg_builder *builder, size_t start);

/* The document whose root is on top of the stack. */
struct kg_document kg_builder_document(struct kg_builder *builder);
void kg_builder_free(struct kg_builder *builder);

#endif
