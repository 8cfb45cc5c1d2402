#include "server/store/trends/private.h"

#include <string.h>
#include <unicase.h>
#include <unistr.h>

static const char ellipsis[] = "…";

static bool is_separator(ucs4_t character)
{
    return character == 0xb7 /* a middle dot */ ||
           (character < 0x80 && strchr(" \t\r\n:,()/", (int)character));
}

/* Appends the text in lower case, with one space for each stretch of separators. */
static void append_plain(struct kg_buffer *out, const char *text)
{
    ucs4_t character;
    uint8_t bytes[4];

    for (const uint8_t *at = (const uint8_t *)text; (at = u8_next(&character, at));) {
        if (!is_separator(character))
            kg_buffer_append(out, bytes,
                             (size_t)u8_uctomb(bytes, uc_tolower(character), sizeof bytes));
        else if (out->length && out->data[out->length - 1] != ' ')
            kg_buffer_putc(out, ' ');
    }
}

struct kg_series_search kg_series_search_begin(const char *text, struct kg_arena *arena)
{
    struct kg_series_search search = { 0 };
    struct kg_buffer plain = { 0 };

    append_plain(&plain, text);
    char *rest = kg_buffer_finish(&plain, arena);
    for (char *gap; (gap = strstr(rest, ellipsis)); rest = gap + strlen(ellipsis))
        KG_PUSH(arena, &search.pieces, kg_arena_strndup(arena, rest, (size_t)(gap - rest)));
    KG_PUSH(arena, &search.pieces, rest);
    return search;
}

/* `names` ends with NULL. */
static const char *join(struct kg_series_search *search, const char *const *names)
{
    search->name.length = 0;
    kg_buffer_putc(&search->name, ' ');
    for (; *names; names++) {
        append_plain(&search->name, *names);
        append_plain(&search->name, " ");
    }
    return search->name.data;
}

#define JOIN(search, ...) join(search, (const char *const[]){ __VA_ARGS__, NULL })

static bool holds_pieces(const struct kg_series_search *search, const char *name)
{
    for (size_t i = 0; name && i < search->pieces.count; i++) {
        name = strstr(name, search->pieces.items[i]);
        name = name ? name + strlen(search->pieces.items[i]) : NULL;
    }
    return name;
}

/* A testbed counts only whole, or a search for "300" would find all that an MI300X ran. */
static bool names_testbed(struct kg_series_search *search, const char *testbed)
{
    const char *padded = JOIN(search, testbed);

    if (search->name.length < 3)
        return false;
    kg_buffer_truncate(&search->name, search->name.length - 1);
    for (size_t i = 0; i < search->pieces.count; i++) {
        if (strstr(search->pieces.items[i], padded + 1))
            return true;
    }
    return false;
}

bool kg_series_search_finds(struct kg_series_search *search, const struct kg_series_names *series)
{
    const char *testbed = names_testbed(search, series->testbed) ? series->testbed : "";

    return holds_pieces(search, JOIN(search, series->benchmark, series->specialization, testbed,
                                     series->variant)) ||
           holds_pieces(search, JOIN(search, testbed, series->benchmark, series->variant,
                                     series->specialization));
}

void kg_series_search_end(struct kg_series_search *search)
{
    kg_buffer_free(&search->name);
}
