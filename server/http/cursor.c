#include "server/http/cursor.h"

#include <inttypes.h>

const char *kg_cursor_format(struct kg_arena *arena, int64_t first, int64_t second)
{
    return kg_arena_printf(arena, "%" PRId64 ".%" PRId64, first, second);
}

bool kg_cursor_parse(const char *text, struct kg_arena *arena, int64_t cursor[2])
{
    struct kg_texts parts = kg_text_split(arena, text, ".");

    return parts.count == 2 && kg_text_to_integer(parts.items[0], 0, INT64_MAX, &cursor[0]) &&
           kg_text_to_integer(parts.items[1], 0, INT64_MAX, &cursor[1]);
}

const char *kg_cursor_normalise(const char *text, struct kg_arena *arena, struct kg_error *err)
{
    int64_t unused[2];

    if (kg_cursor_parse(text, arena, unused))
        return text;
    kg_error_set(err, "expected the `next` of an earlier page");
    return NULL;
}
