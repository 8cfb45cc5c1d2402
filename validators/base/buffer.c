#include "validators/base/buffer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *kg_buffer_reserve(struct kg_buffer *buffer, size_t extra)
{
    if (extra > SIZE_MAX / 4)
        kg_memory_exhausted();
    size_t needed = buffer->length + extra + 1;
    if (!buffer->data || needed > buffer->capacity) {
        size_t grown = buffer->capacity + buffer->capacity / 2 + 64;
        buffer->capacity = needed > grown ? needed : grown;
        buffer->data = kg_memory_resize(buffer->data, buffer->capacity, 1);
    }
    return buffer->data + buffer->length;
}

void kg_buffer_append(struct kg_buffer *buffer, const void *bytes, size_t length)
{
    char *end = kg_buffer_reserve(buffer, length);

    if (length)
        memcpy(end, bytes, length);
    end[length] = '\0';
    buffer->length += length;
}

void kg_buffer_puts(struct kg_buffer *buffer, const char *text)
{
    kg_buffer_append(buffer, text, strlen(text));
}

void kg_buffer_putc(struct kg_buffer *buffer, char byte)
{
    kg_buffer_append(buffer, &byte, 1);
}

void kg_buffer_vprintf(struct kg_buffer *buffer, const char *format, va_list arguments)
{
    char *text;
    int length = vasprintf(&text, format, arguments);

    if (length < 0)
        kg_memory_exhausted();
    kg_buffer_append(buffer, text, (size_t)length);
    free(text);
}

void kg_buffer_printf(struct kg_buffer *buffer, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    kg_buffer_vprintf(buffer, format, arguments);
    va_end(arguments);
}

void kg_buffer_truncate(struct kg_buffer *buffer, size_t length)
{
    buffer->length = length;
    *kg_buffer_reserve(buffer, 0) = '\0';
}

char *kg_buffer_finish(struct kg_buffer *buffer, struct kg_arena *arena)
{
    char *text = kg_arena_strndup(arena, buffer->data, buffer->length);

    kg_buffer_free(buffer);
    return text;
}

void kg_buffer_free(struct kg_buffer *buffer)
{
    free(buffer->data);
    *buffer = (struct kg_buffer){ 0 };
}
