/* Growing bytes. A zeroed struct is empty; after any append, data ends in a NUL. */
#ifndef KG_BASE_BUFFER_H
#define KG_BASE_BUFFER_H

#include "validators/base/arena.h"

struct kg_buffer {
    char *data;
    size_t length, capacity;
};

/* Makes room for extra more bytes and a NUL, and returns where they go. */
char *kg_buffer_reserve(struct kg_buffer *buffer, size_t extra);
void kg_buffer_append(struct kg_buffer *buffer, const void *bytes, size_t length);
void kg_buffer_puts(struct kg_buffer *buffer, const char *text);
void kg_buffer_putc(struct kg_buffer *buffer, char byte);
KG_PRINTF(2) void kg_buffer_printf(struct kg_buffer *buffer, const char *format, ...);
void kg_buffer_vprintf(struct kg_buffer *buffer, const char *format, va_list arguments);
void kg_buffer_truncate(struct kg_buffer *buffer, size_t length);

/* Moves the text into the arena and frees the buffer. */
char *kg_buffer_finish(struct kg_buffer *buffer, struct kg_arena *arena);
void kg_buffer_free(struct kg_buffer *buffer);

#endif
