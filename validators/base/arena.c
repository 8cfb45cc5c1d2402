#include "validators/base/arena.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define ADDRESS_SANITIZER 1
#endif
#endif

/* AddressSanitizer sees an overrun only when each allocation is a block of its own. */
#if defined(__SANITIZE_ADDRESS__) || defined(ADDRESS_SANITIZER)
enum { CHUNK_BYTES = 0, ALIGNMENT = 1 };
#else
enum { CHUNK_BYTES = 64 * 1024, ALIGNMENT = 8 };
#endif

struct kg_arena_chunk {
    struct kg_arena_chunk *next;
    size_t size;
    char bytes[];
};

__attribute__((noinline)) static char *add_chunk(struct kg_arena *arena, size_t size)
{
    struct kg_arena_chunk *chunk = arena->spare;

    if (chunk && size == chunk->size) {
        arena->spare = chunk->next;
    } else {
        chunk = kg_memory_resize(NULL, 1, sizeof *chunk + size);
        chunk->size = size;
    }
    chunk->next = arena->used;
    arena->used = chunk;
    return chunk->bytes;
}

static inline void *take(struct kg_arena *arena, size_t size)
{
    if (size > SIZE_MAX / 2)
        kg_memory_exhausted();
    size = ((size ? size : 1) + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    if (size > arena->left) {
        if (size > CHUNK_BYTES / 2)
            return add_chunk(arena, size);
        arena->next = add_chunk(arena, CHUNK_BYTES);
        arena->left = CHUNK_BYTES;
    }
    char *block = arena->next;
    arena->next += size;
    arena->left -= size;
    return block;
}

void *kg_arena_alloc(struct kg_arena *arena, size_t count, size_t size)
{
    size_t bytes;

    if (__builtin_mul_overflow(count, size, &bytes))
        kg_memory_exhausted();
    return memset(take(arena, bytes), 0, bytes);
}

void *kg_arena_reserve(struct kg_arena *arena, size_t most)
{
    return take(arena, most);
}

void *kg_arena_copy(struct kg_arena *arena, const void *bytes, size_t size)
{
    void *copy = take(arena, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *kg_arena_strdup(struct kg_arena *arena, const char *text)
{
    return text ? kg_arena_copy(arena, text, strlen(text) + 1) : NULL;
}

char *kg_arena_strndup(struct kg_arena *arena, const char *text, size_t length)
{
    char *copy = take(arena, length + 1);

    if (length)
        memcpy(copy, text, length);
    copy[length] = '\0';
    return copy;
}

char *kg_arena_vprintf(struct kg_arena *arena, const char *format, va_list arguments)
{
    char *text;
    int length = vasprintf(&text, format, arguments);

    if (length < 0)
        kg_memory_exhausted();
    char *copy = kg_arena_strndup(arena, text, (size_t)length);
    free(text);
    return copy;
}

char *kg_arena_printf(struct kg_arena *arena, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    char *text = kg_arena_vprintf(arena, format, arguments);
    va_end(arguments);
    return text;
}

void kg_arena_absorb(struct kg_arena *arena, struct kg_arena *other)
{
    while (other->used) {
        struct kg_arena_chunk *chunk = other->used;
        other->used = chunk->next;
        chunk->next = arena->used;
        arena->used = chunk;
    }
    kg_arena_free(other);
}

void kg_arena_reset(struct kg_arena *arena)
{
    while (arena->used) {
        struct kg_arena_chunk *chunk = arena->used;
        arena->used = chunk->next;
        if (chunk->size == CHUNK_BYTES) {
            chunk->next = arena->spare;
            arena->spare = chunk;
        } else {
            free(chunk);
        }
    }
    arena->left = 0;
}

void kg_arena_free(struct kg_arena *arena)
{
    kg_arena_reset(arena);
    while (arena->spare) {
        struct kg_arena_chunk *chunk = arena->spare;
        arena->spare = chunk->next;
        free(chunk);
    }
}

void *kg_arena_grow(struct kg_arena *arena, void *items, size_t count, size_t *capacity,
                    size_t size)
{
    if (count < *capacity)
        return items;
    *capacity = count ? 2 * count : 8;
    void *larger = take(arena, *capacity * size);
    return count ? memcpy(larger, items, count * size) : larger;
}

void *kg_arena_regrow(struct kg_arena *arena, void *items, size_t count, size_t *capacity,
                      size_t size)
{
    struct kg_arena_chunk **link = &arena->used;

    /* Only a large block has a chunk to itself. */
    if (count < *capacity || count * size <= CHUNK_BYTES)
        return kg_arena_grow(arena, items, count, capacity, size);
    while ((*link)->bytes != items)
        link = &(*link)->next;
    *capacity = 2 * count;
    *link = kg_memory_resize(*link, 1, sizeof **link + *capacity * size);
    (*link)->size = *capacity * size;
    return (*link)->bytes;
}

void kg_arena_sort(void *items, size_t count, size_t size,
                   int (*compare)(const void *, const void *))
{
    if (count > 1)
        qsort(items, count, size, compare);
}
