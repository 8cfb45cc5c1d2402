#include "validators/checkers/nki_dataset/secrets/plain_text.h"

#include <string.h>
#include <unictype.h>
#include <unistr.h>

#include "validators/checkers/nki_dataset/size_limits.h"

struct kg_regex_text kg_nki_plain_text(struct kg_arena *arena, const char *bytes, size_t length)
{
    struct kg_regex_text text = kg_regex_text_of(arena, bytes, length);
    size_t kept = 0;

    if (!memchr(text.bytes, '\r', text.length))
        return text;
    char *copy = kg_arena_alloc(arena, text.length, 1);
    for (size_t at = 0; at < text.length; at++) {
        if (text.bytes[at] != '\r')
            copy[kept++] = text.bytes[at];
        else if (at + 1 == text.length || text.bytes[at + 1] != '\n')
            copy[kept++] = '\n';
    }
    return (struct kg_regex_text){ copy, kept };
}

char *kg_nki_read_plain_text(const struct kg_tree *tree, const char *name, struct kg_arena *arena,
                             struct kg_error *err)
{
    struct kg_buffer file = { 0 };
    char *text = NULL;

    if (kg_tree_read(tree, name, KG_NKI_MAX_PARSED_BYTES, &file, err) == KG_OK) {
        struct kg_regex_text plain = kg_nki_plain_text(arena, file.data, file.length);
        if (memchr(plain.bytes, '\0', plain.length))
            kg_error_set(err, "The file holds a NUL byte; save it as UTF-8");
        else
            text = kg_arena_strndup(arena, plain.bytes, plain.length);
    }
    kg_buffer_free(&file);
    return text && kg_text_starts_with(text, "\xef\xbb\xbf") ? text + 3 : text;
}

char *kg_nki_split_words(struct kg_arena *arena, const char *text)
{
    char *copy = kg_arena_strdup(arena, text);

    for (char *at = copy; (at = strchr(at, '_'));)
        *at = ' ';
    return copy;
}

char *kg_nki_trim(char *text)
{
    const uint8_t *start = (const uint8_t *)text, *end = start + strlen(text), *next;
    ucs4_t c;

    while ((next = u8_next(&c, start)) && uc_is_property_white_space(c))
        start = next;
    while ((next = u8_prev(&c, end, start)) && uc_is_property_white_space(c))
        end = next;
    text[(const char *)end - text] = '\0';
    return text + ((const char *)start - text);
}
