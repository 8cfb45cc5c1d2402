#include "validators/formats/json_schema/private.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* Where each part starts, with its punctuation. The scheme starts the text; any can be empty. */
struct parts {
    const char *authority, *path, *query, *fragment;
};

static struct parts parts_of(const char *uri)
{
    const char *colon = uri + strcspn(uri, ":/?#");
    struct parts parts = { .authority = *colon == ':' ? colon + 1 : uri };

    parts.path = parts.authority;
    if (strncmp(parts.path, "//", 2) == 0)
        parts.path += 2 + strcspn(parts.path + 2, "/?#");
    parts.query = parts.path + strcspn(parts.path, "?#");
    parts.fragment = parts.query + strcspn(parts.query, "#");
    return parts;
}

static void append_range(struct kg_buffer *out, const char *start, const char *end)
{
    kg_buffer_append(out, start, (size_t)(end - start));
}

/* Appends segments to the path that starts at `root`, following each . and .. */
static void append_segments(struct kg_buffer *out, size_t root, const char *at, const char *end)
{
    while (at < end) {
        size_t length = strcspn(at, "/?#");
        const char *next = at + length + (at[length] == '/');
        bool is_dots = (length == 1 || length == 2) && strspn(at, ".") == length;

        if (!is_dots) {
            append_range(out, at, next);
        } else if (length == 2 && out->length > root + 1) {
            const char *slash = memrchr(out->data + root, '/', out->length - root - 1);
            kg_buffer_truncate(out, slash ? (size_t)(slash + 1 - out->data) : root);
        }
        at = next;
    }
}

char *kg_uri_resolve(struct kg_arena *arena, const char *base, const char *reference)
{
    struct parts old = parts_of(base), new = parts_of(reference);
    bool has_path = new.query > new.path;
    struct kg_buffer out = { 0 };

    if (new.authority == reference)
        append_range(&out, base, new.path > reference ? old.authority : old.path);
    append_range(&out, reference, new.path);

    size_t root = out.length;
    if (new.query == reference) {
        append_range(&out, old.path, new.fragment > new.query ? old.query : old.fragment);
    } else if (has_path && new.path == reference &&*reference != '/') {
        const char *slash = memrchr(old.path, '/', (size_t)(old.query - old.path));
        if (slash)
            append_range(&out, old.path, slash + 1);
        else if (old.path > old.authority)
            kg_buffer_putc(&out, '/');
    }
    append_segments(&out, root, new.path, new.query);
    append_range(&out, new.query, new.fragment);
    return kg_buffer_finish(&out, arena);
}

void kg_uri_append_decoded(struct kg_buffer *out, const char *text, size_t length)
{
    kg_buffer_puts(out, "");
    for (size_t at = 0; at < length; at++) {
        char byte = text[at];
        if (byte == '%' && at + 2 < length && isxdigit((uint8_t)text[at + 1]) &&
            isxdigit((uint8_t)text[at + 2])) {
            byte = (char)strtol((char[]){ text[at + 1], text[at + 2], '\0' }, NULL, 16);
            at += 2;
        }
        kg_buffer_putc(out, byte);
    }
}
