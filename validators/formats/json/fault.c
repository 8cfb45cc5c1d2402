#include "validators/formats/json/private.h"

#include <ctype.h>
#include <string.h>
#include <unistr.h>

#include "validators/base/arena.h"

/* What people and printf write for JSON's own words. */
static const struct {
    const char *word, *spelling;
} misspellings[] = {
    { "nan", "NaN" },        { "-nan", "NaN" },          { "NAN", "NaN" },
    { "-NaN", "NaN" },       { "inf", "Infinity" },      { "Inf", "Infinity" },
    { "INF", "Infinity" },   { "infinity", "Infinity" }, { "-inf", "-Infinity" },
    { "-Inf", "-Infinity" }, { "-INF", "-Infinity" },    { "-infinity", "-Infinity" },
    { "True", "true" },      { "TRUE", "true" },         { "False", "false" },
    { "FALSE", "false" },    { "None", "null" },         { "NULL", "null" },
};

static const struct {
    const char *start, *name;
} sights[] = {
    { "//", "a comment, which JSON does not allow" },
    { "/*", "a comment, which JSON does not allow" },
    { "#", "a comment, which JSON does not allow" },
    { "'", "a single quote; JSON strings take double quotes" },
    { "\"", "a string" },
    { "<<<<<<<", "a merge conflict marker" },
    { "\xef\xbb\xbf", "a byte order mark (BOM)" },
    { "\xc2\xa0", "a no-break space (U+00A0)" },
    { "\xe2\x80\x9c", "a curly quote; JSON strings take straight double quotes" },
};

static bool starts_with(const char *at, const char *end, const char *start)
{
    size_t length = strlen(start);
    return (size_t)(end - at) >= length && memcmp(at, start, length) == 0;
}

enum kg_result kg_json_fault_encoding(const char *text, size_t length, struct kg_error *err)
{
    if (length < 2)
        return KG_OK;
    bool marked = memcmp(text, "\xff\xfe", 2) == 0 || memcmp(text, "\xfe\xff", 2) == 0;
    bool utf32 = length >= 4 && !(text[0] || text[1]) != !(text[2] || text[3]);

    if (!marked && !utf32 && !text[0] == !text[1])
        return KG_OK;
    return kg_error_at(err, 1, 1, "the file is %s; save it as UTF-8", utf32 ? "UTF-32" : "UTF-16");
}

/* Words and numbers are named, not quoted: a piece of one could be a piece of a secret. */
static const char *name_of(const char *at, const char *end, struct kg_arena *arena)
{
    ucs4_t c;

    for (size_t i = 0; i < KG_COUNT(misspellings); i++) {
        const char *word = misspellings[i].word;
        size_t length = strlen(word);
        if (starts_with(at, end, word) && (at + length == end || !isalnum((uint8_t)at[length])))
            return kg_arena_printf(arena, "`%s`, which must be spelt %s", word,
                                   misspellings[i].spelling);
    }
    for (size_t i = 0; i < KG_COUNT(sights); i++) {
        if (starts_with(at, end, sights[i].start))
            return sights[i].name;
    }
    if (u8_mbtoucr(&c, (const uint8_t *)at, (size_t)(end - at)) < 0)
        return kg_arena_printf(arena, "byte 0x%02x, which is not UTF-8; save the file as UTF-8",
                               (uint8_t)*at);
    if (c <= ' ' || c > '~')
        return c == ' ' ? "a space" : kg_arena_printf(arena, "the character U+%04X", c);
    if (isalnum((int)c))
        return isdigit((int)c) ? "a number" : "a word without quotes";
    return kg_arena_printf(arena, "'%c'", *at);
}

void kg_json_fault_unexpected(const char *at, const char *end, const char *expected,
                              struct kg_error *err)
{
    struct kg_arena arena = { 0 };

    if (at == end)
        kg_error_set(err, "the file is cut short: expected %s", expected);
    else
        kg_error_set(err, "expected %s, found %s", expected, name_of(at, end, &arena));
    kg_arena_free(&arena);
}
