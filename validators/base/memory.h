/* Allocation that cannot fail, and the few macros every file uses. */
#ifndef KG_BASE_MEMORY_H
#define KG_BASE_MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define KG_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define KG_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* The command's "could not check" status; the daemon reads it as a worker's memory limit. */
enum { KG_EXIT_OUT_OF_MEMORY = 2 };

_Noreturn void kg_memory_exhausted(void);

/* Zeroed. The caller frees. */
void *kg_memory_alloc(size_t count, size_t size) __attribute__((returns_nonnull));
void *kg_memory_resize(void *block, size_t count, size_t size) __attribute__((returns_nonnull));

#endif
