#include "validators/checkers/nki_dataset/mask.h"

#include <ctype.h>
#include <string.h>

#include "validators/checkers/nki_dataset/secrets.h"

/* Searching again from each word can cost quadratic time. No report shows this much of a text. */
enum { MAX_SEARCHED_BYTES = 32 * 1024 };

struct masking {
    struct kg_regex_text text;
    const char *separators;
    struct kg_arena *arena;
    bool *hidden; /* by byte; NULL until there is a match */
};

static bool separates(const struct masking *masking, size_t at)
{
    return strchr(masking->separators, masking->text.bytes[at]);
}

static size_t end_of_word(const struct masking *masking, size_t at)
{
    while (at < masking->text.length && !separates(masking, at))
        at++;
    return at;
}

static void hide(struct masking *masking, size_t start, size_t end)
{
    if (!masking->hidden)
        masking->hidden = kg_arena_alloc(masking->arena, masking->text.length, sizeof(bool));
    while (start > 0 && !separates(masking, start - 1))
        start--;
    memset(masking->hidden + start, true, end_of_word(masking, end) - start);
}

/* False if the search gave up. */
static bool hide_matches(struct masking *masking, struct kg_regex_text text,
                         const struct kg_regex *regex)
{
    struct kg_regex_search search = { .regex = regex, .text = text };
    enum kg_regex_outcome outcome;

    while ((outcome = kg_regex_next(&search)) == KG_REGEX_MATCH) {
        hide(masking, search.start, search.end);
        /* Another match may start in a later word of this one. */
        size_t next_word = end_of_word(masking, search.start) + 1;
        search.from = next_word < search.end ? next_word : search.end;
    }
    kg_regex_search_free(&search);
    return outcome == KG_REGEX_NO_MATCH;
}

static bool hide_secrets(struct masking *masking, struct kg_regex_text text,
                         const struct kg_nki_secrets *secrets)
{
    bool searched = text.length <= MAX_SEARCHED_BYTES;

    for (size_t i = 0; searched && i < KG_NKI_IDENTIFIER_KINDS; i++)
        searched = hide_matches(masking, text, secrets->identifiers[i]);
    for (size_t i = 0; searched && i < secrets->confidential.count; i++)
        searched = hide_matches(masking, text, secrets->confidential.items[i].regex);
    return searched;
}

/* Of a quote, or of an escape such as \n or \x00; otherwise 0. */
static size_t length_of_quoting(const char *at)
{
    const unsigned char *bytes = (const unsigned char *)at;

    if (*at != '\\' || !isalpha(bytes[1]))
        return *at == '\'' || *at == '"';
    return at[1] == 'x' && isxdigit(bytes[2]) && isxdigit(bytes[3]) ? 4 : 2;
}

/* Quoting changes a value's neighbours, so that a pattern with \b, \s or $ would miss it. This is
 * the text with newlines in place of the quoting, byte for byte. */
static struct kg_regex_text without_quoting(struct kg_regex_text text, struct kg_arena *arena)
{
    char *copy = kg_arena_strndup(arena, text.bytes, text.length);

    for (char *at = copy; *at; at++)
        memset(at, '\n', length_of_quoting(at));
    return (struct kg_regex_text){ copy, text.length };
}

static const char *rewrite(const struct masking *masking)
{
    struct kg_buffer out = { 0 };

    for (size_t at = 0; at < masking->text.length; at++) {
        if (!masking->hidden[at])
            kg_buffer_putc(&out, masking->text.bytes[at]);
        else if (at == 0 || !masking->hidden[at - 1])
            kg_buffer_puts(&out, KG_REDACTED);
    }
    return kg_buffer_finish(&out, masking->arena);
}

const char *kg_nki_mask(void *context, const char *text, bool is_path, struct kg_arena *arena)
{
    const struct kg_nki_secrets *secrets = context;
    struct masking masking = { .text = kg_regex_text_of(arena, text, strlen(text)),
                               .separators = is_path ? "/" : " \t\n\r\f\v'\"",
                               .arena = arena };

    if (!hide_secrets(&masking, masking.text, secrets) ||
        (strpbrk(text, "\\'\"") &&
         !hide_secrets(&masking, without_quoting(masking.text, arena), secrets)))
        return KG_REDACTED;
    return masking.hidden ? rewrite(&masking) : text;
}
