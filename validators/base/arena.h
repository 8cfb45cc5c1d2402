/* Memory that is released all at once. A zeroed struct is an empty arena. Not thread-safe. */
#ifndef KG_BASE_ARENA_H
#define KG_BASE_ARENA_H

#include <stdarg.h>

#include "validators/base/memory.h"

struct kg_arena {
    struct kg_arena_chunk *used;
    struct kg_arena_chunk *spare;
    char *next;
    size_t left;
};

/* Zeroed. */
void *kg_arena_alloc(struct kg_arena *arena, size_t count, size_t size)
    __attribute__((returns_nonnull));
void *kg_arena_copy(struct kg_arena *arena, const void *bytes, size_t size)
    __attribute__((returns_nonnull));
/* Not zeroed. It is for a block whose size is known only once it is filled. */
void *kg_arena_reserve(struct kg_arena *arena, size_t most) __attribute__((returns_nonnull));
/* Keeps only the start of the block that was just reserved. Both sizes are multiples of 8. */
static inline void kg_arena_keep(struct kg_arena *arena, char *block, size_t most, size_t used)
{
    if (arena->next != block + most)
        return;
    arena->next = block + used;
    arena->left += most - used;
}
/* NULL gives NULL. */
char *kg_arena_strdup(struct kg_arena *arena, const char *text);
/* Copies exactly length bytes and adds a NUL. */
char *kg_arena_strndup(struct kg_arena *arena, const char *text, size_t length);
KG_PRINTF(2) char *kg_arena_printf(struct kg_arena *arena, const char *format, ...);
char *kg_arena_vprintf(struct kg_arena *arena, const char *format, va_list arguments);

/* Makes what `other` holds live as long as `arena`, and leaves `other` empty. */
void kg_arena_absorb(struct kg_arena *arena, struct kg_arena *other);
/* Forgets every allocation and keeps the memory, so that the next file costs no page faults. */
void kg_arena_reset(struct kg_arena *arena);
void kg_arena_free(struct kg_arena *arena);

/* A growing array in an arena. A zeroed one is empty. */
#define KG_VECTOR(type)                                                                            \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

#define KG_PUSH(arena, vector, ...)                                                                \
    ((vector)->items = kg_arena_grow(arena, (vector)->items, (vector)->count, &(vector)->capacity, \
                                     sizeof *(vector)->items),                                     \
     (vector)->items[(vector)->count] = (__VA_ARGS__), (void)(vector)->count++)

void *kg_arena_grow(struct kg_arena *arena, void *items, size_t count, size_t *capacity,
                    size_t size) __attribute__((returns_nonnull));
/* The same for a vector that may be huge. It leaves no old copy, so pointers into it go stale. */
void *kg_arena_regrow(struct kg_arena *arena, void *items, size_t count, size_t *capacity,
                      size_t size) __attribute__((returns_nonnull));

/* qsort that also takes an empty vector. */
#define KG_SORT(vector, compare)                                                                   \
    kg_arena_sort((vector)->items, (vector)->count, sizeof *(vector)->items, compare)

void kg_arena_sort(void *items, size_t count, size_t size,
                   int (*compare)(const void *, const void *));

#endif
