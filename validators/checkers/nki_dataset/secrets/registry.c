#include "validators/checkers/nki_dataset/secrets/private.h"

#include <ctype.h>
#include <string.h>
#include <unicase.h>
#include <unistr.h>

#include "validators/checkers/nki_dataset/secrets/plain_text.h"

enum {
    /* These lengths are upstream's, in characters. Shorter names would match ordinary words. */
    SHORTEST_NAME = 4,
    SHORTEST_PIECE = 5,
    /* One pass over a file serves this many names. PCRE2 limits the size of a pattern. */
    NAMES_PER_PATTERN = 32,
};

static const char customer_key[] = "**Customer**:";

struct reader {
    struct kg_arena *arena;
    struct kg_regex *no_customer, *end_of_name;
    struct kg_texts names;
};

static size_t characters_in(const char *text)
{
    return u8_mbsnlen((const uint8_t *)text, strlen(text));
}

static char *customer_of(char *text)
{
    while (text && !kg_text_starts_with(text, customer_key))
        strsep(&text, "\n");
    if (!text)
        return NULL;
    text = kg_nki_trim(text + strlen(customer_key));
    return *text ? kg_nki_trim(strsep(&text, "\n")) : NULL;
}

static const char *name_in(const struct reader *reader, const char *customer)
{
    static const char decoration[] = " *`";
    struct kg_regex_search search = { .regex = reader->end_of_name,
                                      .text = { customer, strlen(customer) } };
    size_t end = kg_regex_next(&search) == KG_REGEX_MATCH ? search.start : search.text.length;

    kg_regex_search_free(&search);
    while (end > 0 && strchr(decoration, customer[end - 1]))
        end--;
    const char *name = kg_arena_strndup(reader->arena, customer, end);
    return name + strspn(name, decoration);
}

static bool starts_with_any_case(const char *text, const char *start)
{
    const uint8_t *whole = (const uint8_t *)text, *part = (const uint8_t *)start;
    ucs4_t a, b;

    while ((part = u8_next(&b, part))) {
        if (!(whole = u8_next(&a, whole)) || uc_tolower(a) != uc_tolower(b))
            return false;
    }
    return true;
}

static void add_names(struct reader *reader, const char *file_name, const char *customer)
{
    struct kg_regex_text bare =
        kg_regex_text_of(reader->arena, file_name, strlen(file_name) - strlen(".md"));
    const char *stem = kg_arena_strndup(reader->arena, bare.bytes, bare.length);
    const char *name = name_in(reader, customer);
    struct kg_texts pieces = kg_text_split(reader->arena, stem, "-_ ");

    if (characters_in(name) >= SHORTEST_NAME)
        KG_PUSH(reader->arena, &reader->names, name);
    if (characters_in(stem) >= SHORTEST_NAME)
        KG_PUSH(reader->arena, &reader->names, stem);
    for (size_t i = 0; i < pieces.count; i++) {
        const char *piece = pieces.items[i];
        if (characters_in(piece) >= SHORTEST_PIECE && starts_with_any_case(name, piece))
            KG_PUSH(reader->arena, &reader->names, piece);
    }
}

static enum kg_result read_entry(struct reader *reader, const struct kg_tree *folder,
                                 const struct kg_entry *entry, struct kg_error *err)
{
    if (entry->kind == KG_FOLDER || !kg_text_ends_with(entry->name, ".md") || *entry->name == '_' ||
        kg_text_starts_with(entry->name, "README"))
        return KG_OK;
    char *text = kg_nki_read_plain_text(folder, entry->name, reader->arena, err);
    if (!text)
        return kg_error_set(err, "one of its files: %s", err->message);
    const char *customer = customer_of(text);
    if (customer &&
        kg_regex_test(reader->no_customer, (struct kg_regex_text){ customer, strlen(customer) }) !=
            KG_REGEX_MATCH)
        add_names(reader, entry->name, customer);
    return KG_OK;
}

/* Neighbours then share their first letters, which PCRE2 can skip ahead to; and a name comes
 * before its own beginning, so that the mask hides all of it. */
static int in_reverse_order(const void *a, const void *b)
{
    return strcasecmp(*(const char *const *)b, *(const char *const *)a);
}

static const char *pattern_of(const char *const *names, size_t count, struct kg_arena *arena)
{
    struct kg_buffer pattern = { 0 };

    kg_buffer_puts(&pattern, "(?i)(?<![A-Za-z0-9])(?:");
    for (size_t i = 0; i < count; i++) {
        kg_buffer_puts(&pattern, i ? "|" : "");
        for (const char *at = names[i]; *at; at++) {
            kg_buffer_puts(&pattern, ispunct((unsigned char)*at) ? "\\" : "");
            kg_buffer_putc(&pattern, *at);
        }
    }
    kg_buffer_puts(&pattern, ")(?![A-Za-z0-9])");
    return kg_buffer_finish(&pattern, arena);
}

static struct kg_regex *compile(const char *pattern)
{
    struct kg_error unused;
    return kg_regex_new(pattern, strlen(pattern), &unused);
}

enum kg_result kg_nki_registry_read(const struct kg_tree *folder, struct kg_arena *arena,
                                    struct kg_texts *patterns, struct kg_error *err)
{
    struct reader reader = { .arena = arena,
                             .no_customer = compile("(?i)^(n/a|none|tbd|-)\\b"),
                             .end_of_name = compile("(?<!\\s)\\s++(--|\\()|[,;]") };
    struct kg_entries entries;

    bool whole = kg_tree_list(folder, ".", arena, &entries, err) == KG_OK;
    for (size_t i = 0; i < entries.count; i++)
        whole &= read_entry(&reader, folder, &entries.items[i], err) == KG_OK;
    kg_regex_free(reader.no_customer);
    kg_regex_free(reader.end_of_name);

    KG_SORT(&reader.names, in_reverse_order);
    for (size_t i = 0; i < reader.names.count; i += NAMES_PER_PATTERN) {
        size_t left = reader.names.count - i;
        KG_PUSH(arena, patterns,
                pattern_of(&reader.names.items[i],
                           left < NAMES_PER_PATTERN ? left : NAMES_PER_PATTERN, arena));
    }
    return whole ? KG_OK : KG_FAILED;
}
