#include "validators/base/text.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistr.h>

bool kg_text_equal(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

const char *kg_text_or(const char *text, const char *fallback)
{
    return text && *text ? text : fallback;
}

bool kg_text_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool kg_text_ends_with(const char *text, const char *suffix)
{
    size_t length = strlen(text), suffix_length = strlen(suffix);
    return length >= suffix_length && strcmp(text + length - suffix_length, suffix) == 0;
}

int kg_text_compare(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

const char *kg_text_count(struct kg_arena *arena, size_t count)
{
    const char *lower = "";

    for (; count >= 1000; count /= 1000)
        lower = kg_arena_printf(arena, ",%03zu%s", count % 1000, lower);
    return kg_arena_printf(arena, "%zu%s", count, lower);
}

const char *kg_text_plural(size_t count)
{
    return count == 1 ? "" : "s";
}

char *kg_text_trim(struct kg_arena *arena, const char *text)
{
    static const char blanks[] = " \t\r\n";
    const char *start = text + strspn(text, blanks);
    size_t length = strlen(start);

    while (length && strchr(blanks, start[length - 1]))
        length--;
    return kg_arena_strndup(arena, start, length);
}

struct kg_texts kg_text_split(struct kg_arena *arena, const char *text, const char *separators)
{
    struct kg_texts pieces = { 0 };

    while (*text) {
        const char *start = text, *end = text + strcspn(text, separators);
        text = *end ? end + 1 : end;
        while (start < end && isblank((unsigned char)*start))
            start++;
        while (start < end && isblank((unsigned char)end[-1]))
            end--;
        if (start < end)
            KG_PUSH(arena, &pieces, kg_arena_strndup(arena, start, (size_t)(end - start)));
    }
    return pieces;
}

char *kg_text_join(struct kg_arena *arena, const struct kg_texts *texts, const char *separator)
{
    struct kg_buffer joined = { 0 };

    for (size_t i = 0; i < texts->count; i++) {
        kg_buffer_puts(&joined, i ? separator : "");
        kg_buffer_puts(&joined, texts->items[i]);
    }
    return kg_buffer_finish(&joined, arena);
}

void kg_text_sort_unique(struct kg_texts *texts)
{
    size_t kept = 0;

    KG_SORT(texts, kg_text_compare);
    for (size_t i = 0; i < texts->count; i++) {
        if (kept == 0 || strcmp(texts->items[kept - 1], texts->items[i]) != 0)
            texts->items[kept++] = texts->items[i];
    }
    texts->count = kept;
}

bool kg_text_to_integer(const char *text, int64_t min, int64_t max, int64_t *value)
{
    char *end;

    errno = 0;
    long long parsed = strtoll(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end || errno || parsed < min || parsed > max)
        return false;
    *value = parsed;
    return true;
}

void kg_text_hex(char *hex, const void *bytes, size_t length)
{
    for (const unsigned char *byte = bytes; length--; byte++) {
        *hex++ = "0123456789abcdef"[*byte >> 4];
        *hex++ = "0123456789abcdef"[*byte & 15];
    }
    *hex = '\0';
}

void kg_text_locate(const char *text, size_t offset, uint32_t *line, uint32_t *column)
{
    *line = *column = 1;
    for (size_t at = 0; at < offset; at++) {
        if (text[at] == '\n' || (text[at] == '\r' && (at + 1 == offset || text[at + 1] != '\n'))) {
            ++*line;
            *column = 1;
        } else if ((text[at] & 0xc0) != 0x80) {
            ++*column;
        }
    }
}

enum kg_result kg_text_require_utf8(const char *bytes, size_t length, struct kg_error *err)
{
    const char *bad = (const char *)u8_check((const uint8_t *)bytes, length);
    uint32_t line, column;

    if (!bad)
        return KG_OK;
    kg_text_locate(bytes, (size_t)(bad - bytes), &line, &column);
    return kg_error_at(err, line, column, "byte 0x%02x is not UTF-8; save the file as UTF-8",
                       (unsigned char)*bad);
}

static bool is_nul(ucs4_t c)
{
    return c == 0;
}

bool kg_text_is_control(uint32_t c)
{
    return c < 0x20 || (c >= 0x7f && c < 0xa0) || (c >= 0x2028 && c <= 0x202e) ||
           (c >= 0x2066 && c <= 0x2069);
}

static void append_spelt(struct kg_buffer *out, const char *bytes, size_t length,
                         bool (*must_spell)(ucs4_t))
{
    size_t plain = 0;

    for (size_t at = 0; at < length;) {
        ucs4_t c = (unsigned char)bytes[at];
        if (c >= ' ' && c <= '~') {
            at++;
            continue;
        }
        int size = c < 0x80 ? 1 : u8_mbtoucr(&c, (const uint8_t *)bytes + at, length - at);
        if (size > 0 && !must_spell(c)) {
            at += (size_t)size;
            continue;
        }
        kg_buffer_append(out, bytes + plain, at - plain);
        if (size > 1)
            kg_buffer_printf(out, "\\u%04x", c);
        else
            kg_buffer_printf(out, "\\x%02x", (unsigned char)bytes[at]);
        at += size > 1 ? (size_t)size : 1;
        plain = at;
    }
    kg_buffer_append(out, bytes + plain, length - plain);
}

char *kg_text_sanitise(struct kg_arena *arena, const char *bytes, size_t length)
{
    struct kg_buffer text = { 0 };

    append_spelt(&text, bytes, length, is_nul);
    return kg_buffer_finish(&text, arena);
}

void kg_text_append_printable(struct kg_buffer *out, const char *text)
{
    append_spelt(out, text, strlen(text), kg_text_is_control);
}

char *kg_text_printable(struct kg_arena *arena, const char *text)
{
    struct kg_buffer printable = { 0 };

    kg_text_append_printable(&printable, text);
    return kg_buffer_finish(&printable, arena);
}

void kg_text_append_url(struct kg_buffer *out, const char *text, const char *keep)
{
    char *end = kg_buffer_reserve(out, 3 * strlen(text));

    for (unsigned char byte; (byte = (unsigned char)*text); text++) {
        if (isalnum(byte) || strchr(keep, byte) || strchr("-._~", byte)) {
            *end++ = *text;
        } else {
            *end++ = '%';
            *end++ = "0123456789ABCDEF"[byte >> 4];
            *end++ = "0123456789ABCDEF"[byte & 15];
        }
    }
    *end = '\0';
    out->length = (size_t)(end - out->data);
}
