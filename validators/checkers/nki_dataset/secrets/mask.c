#include "validators/checkers/nki_dataset/secrets/mask.h"

#include <ctype.h>
#include <string.h>

#include "validators/checkers/nki_dataset/secrets/lookalikes.h"
#include "validators/checkers/nki_dataset/secrets/plain_text.h"
#include "validators/checkers/nki_dataset/size_limits.h"

/* Searching again from each word can cost quadratic time. No report shows this much of a text. */
enum { MAX_SEARCHED_BYTES = 32 * 1024 };

struct masking {
    struct kg_regex_text text;
    const char *separators;
    struct kg_arena *arena;
    bool keeps_lookalikes;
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
                         const struct kg_regex *regex, enum kg_nki_rule rule)
{
    struct kg_regex_search search = { .regex = regex, .text = text };
    enum kg_regex_outcome outcome;

    while ((outcome = kg_regex_next(&search)) == KG_REGEX_MATCH) {
        if (!masking->keeps_lookalikes || !kg_nki_is_lookalike(rule, &search))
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
    unsigned fragments = kg_nki_prefilter(text).kinds;

    for (size_t i = 0; searched && i < KG_NKI_IDENTIFIER_KINDS; i++) {
        if (fragments & kg_nki_identifiers[i].fragment)
            searched =
                hide_matches(masking, text, secrets->identifiers[i], kg_nki_identifiers[i].rule);
    }
    for (size_t i = 0; searched && i < secrets->confidential.count; i++)
        searched = hide_matches(masking, text, secrets->confidential.items[i].regex,
                                KG_NKI_CONFIDENTIAL_NAME);
    return searched;
}

/* Returns the length of the quote, or of the escape such as \n or \x00, that starts here; otherwise
 * 0. */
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

static bool is_word_byte(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_' || (unsigned char)byte >= 0x80;
}

/* The length of the run of letters, digits and underscores at this offset. */
static size_t length_of_name(struct kg_regex_text text, size_t at)
{
    size_t end = at;

    while (end < text.length && is_word_byte(text.bytes[end]))
        end++;
    return end - at;
}

static void hide_matched_words(struct masking *masking, struct kg_regex_text text,
                               const struct kg_map *words)
{
    for (size_t at = 0, length; at < text.length; at += length + 1) {
        length = length_of_name(text, at);
        if (length && kg_map_find(words, text.bytes + at, length))
            hide(masking, at, at + length);
    }
}

/* Hides what a message may quote from a file without the context that marks it as secret. */
static bool hide_quoted_secrets(struct masking *masking, struct kg_regex_text unquoted,
                                const struct kg_nki_secrets *secrets)
{
    hide_matched_words(masking, masking->text, &secrets->matched_words);
    hide_matched_words(masking, unquoted, &secrets->matched_words);
    return hide_matches(masking, unquoted, secrets->key_material, KG_NKI_PRIVATE_KEY);
}

/* Hides what the scan of file names finds between underscores. */
static bool hide_in_names(struct masking *masking, const struct kg_nki_secrets *secrets)
{
    struct kg_regex_text text = masking->text;

    text.bytes = kg_nki_split_words(masking->arena,
                                    kg_arena_strndup(masking->arena, text.bytes, text.length));
    masking->keeps_lookalikes = true;
    return hide_secrets(masking, text, secrets);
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

static const char *apply(void *context, const char *text, bool is_path, struct kg_arena *arena)
{
    const struct kg_nki_secrets *secrets = context;
    struct masking masking = { .text = kg_regex_text_of(arena, text, strlen(text)),
                               .separators = is_path ? "/" : " \t\n\r\f\v'\"",
                               .arena = arena };
    bool has_quoting = strpbrk(text, "\\'\"");
    struct kg_regex_text unquoted =
        has_quoting ? without_quoting(masking.text, arena) : masking.text;

    if (!hide_secrets(&masking, masking.text, secrets) ||
        (has_quoting && !hide_secrets(&masking, unquoted, secrets)) ||
        (!is_path && !hide_quoted_secrets(&masking, unquoted, secrets)) ||
        (strchr(text, '_') && !hide_in_names(&masking, secrets)))
        return KG_REDACTED;
    return masking.hidden ? rewrite(&masking) : text;
}

static void release(void *secrets)
{
    kg_nki_secrets_free(secrets);
}

/* With some patterns missing, any path might hold a name that they would have masked. */
static const char *hide_paths(void *context, const char *text, bool is_path, struct kg_arena *arena)
{
    (void)context, (void)arena;
    return is_path && *text && strcmp(text, ".") != 0 ? KG_REDACTED : text;
}

enum kg_result kg_nki_mask_install(struct kg_check *check, const struct kg_tree *root,
                                   struct kg_nki_secrets **secrets, struct kg_error *err)
{
    enum kg_result result = kg_nki_secrets_load(check, root, secrets, err);

    kg_check_add_mask(check, (struct kg_mask){ apply, release, *secrets });
    if (result != KG_OK)
        kg_check_add_mask(check, (struct kg_mask){ .apply = hide_paths });
    return result;
}

/* False if the search gave up. */
static bool collect_matches(struct kg_nki_secrets *secrets, const struct kg_regex *regex,
                            struct kg_regex_text text)
{
    struct kg_regex_search search = { .regex = regex, .text = text };
    enum kg_regex_outcome outcome;
    size_t done = 0; /* every word before this offset has been looked at */

    while ((outcome = kg_regex_next(&search)) == KG_REGEX_MATCH) {
        size_t at = search.start > done ? search.start : done;
        while (at > done && is_word_byte(text.bytes[at - 1]))
            at--;
        for (size_t length; at < search.end; at += length + 1) {
            length = length_of_name(text, at);
            /* One character tells nothing, and would hide the "a" of every message. */
            if (length > 1)
                *kg_map_slot(&secrets->matched_words, &secrets->arena, text.bytes + at, length) =
                    secrets;
        }
        done = at;
    }
    kg_regex_search_free(&search);
    return outcome == KG_REGEX_NO_MATCH;
}

static void collect_in_file(struct kg_nki_secrets *secrets, const struct kg_buffer *content)
{
    struct kg_arena arena = { 0 };
    struct kg_regex_text text = kg_nki_plain_text(&arena, content->data, content->length);

    for (size_t i = 0; i < secrets->confidential.count; i++) {
        struct kg_nki_pattern *pattern = &secrets->confidential.items[i];
        if (!pattern->is_from_registry && !pattern->gave_up)
            pattern->gave_up = !collect_matches(secrets, pattern->regex, text);
    }
    kg_arena_free(&arena);
}

/* A registry's names match wherever they stand, so their words need not be collected. */
static bool has_config_patterns(const struct kg_nki_secrets *secrets)
{
    for (size_t i = 0; i < secrets->confidential.count; i++) {
        if (!secrets->confidential.items[i].is_from_registry)
            return true;
    }
    return false;
}

void kg_nki_mask_collect_words(struct kg_nki_secrets *secrets, const struct kg_tree *folder)
{
    struct kg_arena arena = { 0 };
    struct kg_buffer content = { 0 };
    struct kg_entries entries = { 0 };
    struct kg_error unused; /* the rules report what cannot be read */

    if (has_config_patterns(secrets))
        kg_tree_walk(folder, &arena, &entries, &unused);
    for (size_t i = 0; i < entries.count; i++) {
        const char *name = entries.items[i].name;
        if (kg_nki_is_parsed(name) &&
            kg_tree_read(folder, name, KG_NKI_MAX_PARSED_BYTES, &content, &unused) == KG_OK)
            collect_in_file(secrets, &content);
    }
    kg_buffer_free(&content);
    kg_arena_free(&arena);
}
