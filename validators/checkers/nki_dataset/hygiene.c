#include "validators/checkers/nki_dataset/hygiene.h"

#include <string.h>

#include "validators/base/locator.h"
#include "validators/checkers/nki_dataset/plain_text.h"

/* For each file and rule. One pasted log would otherwise fill the report. */
enum { MAX_REPORTED = 50 };

struct scan {
    struct kg_nki_family *family;
    const char *name;
    struct kg_arena arena;
    struct kg_regex_text text;
    struct kg_nki_clues clues;
    bool gave_up; /* a generic pattern did */
};

/* The matches of one rule. */
struct hits {
    enum kg_nki_rule rule;
    const char *what;
    size_t count;
    size_t offsets[MAX_REPORTED];
};

/* Tells whether an account word follows on the line, for places that are asked for in order. */
struct lookahead {
    struct kg_regex_search words;
    size_t next_word, line_end;
};

static void add_hit(struct hits *hits, size_t offset)
{
    if (hits->count < MAX_REPORTED)
        hits->offsets[hits->count] = offset;
    hits->count++;
}

static size_t end_of_line(const struct scan *scan, size_t from)
{
    const char *newline = memchr(scan->text.bytes + from, '\n', scan->text.length - from);
    return newline ? (size_t)(newline - scan->text.bytes) : scan->text.length;
}

static bool finds(struct scan *scan, struct kg_regex_search *search)
{
    enum kg_regex_outcome outcome = kg_regex_next(search);

    scan->gave_up |= outcome == KG_REGEX_GAVE_UP;
    return outcome == KG_REGEX_MATCH;
}

static bool account_word_follows(struct scan *scan, struct lookahead *ahead, size_t place)
{
    if (ahead->next_word < place) {
        ahead->words.from = place;
        ahead->next_word = finds(scan, &ahead->words) ? ahead->words.start : SIZE_MAX;
    }
    if (ahead->line_end < place)
        ahead->line_end = end_of_line(scan, place);
    return ahead->next_word < ahead->line_end;
}

static void find_identifiers(struct scan *scan, size_t kind, struct hits *hits)
{
    const struct kg_nki_identifier *identifier = &kg_nki_identifiers[kind];
    const struct kg_nki_secrets *secrets = scan->family->secrets;
    struct kg_regex_search search = { .regex = secrets->identifiers[kind], .text = scan->text };
    struct lookahead ahead = { .words = { .regex = secrets->account_words, .text = scan->text } };

    hits->rule = identifier->rule;
    hits->what = identifier->what;
    if (!(scan->clues.kinds & identifier->clue))
        return;
    /* No generic match spans lines, so only those from the first clue to the last are searched. */
    const char *newline = memrchr(scan->text.bytes, '\n', scan->clues.first);
    search.from = newline ? (size_t)(newline - scan->text.bytes) : 0;
    search.text.length = end_of_line(scan, scan->clues.end);
    while (finds(scan, &search)) {
        if (hits->rule != KG_NKI_ACCOUNT_ID || account_word_follows(scan, &ahead, search.end))
            add_hit(hits, search.start);
    }
    kg_regex_search_free(&search);
    kg_regex_search_free(&ahead.words);
}

/* Marks the end of each line on which a match starts. *marks is made when first needed. */
static void mark_lines(struct scan *scan, size_t index, bool **marks)
{
    struct kg_nki_family *family = scan->family;
    struct kg_nki_pattern *pattern = &family->secrets->confidential.items[index];
    struct kg_regex_search search = { .regex = pattern->regex, .text = scan->text };
    enum kg_regex_outcome outcome;

    while ((outcome = kg_regex_next(&search)) == KG_REGEX_MATCH) {
        size_t end = end_of_line(scan, search.start);
        *marks =
            *marks ? *marks : kg_arena_alloc(&scan->arena, scan->text.length + 1, sizeof(bool));
        (*marks)[end] = true;
        search.from = search.end > end ? search.end : end + 1;
    }
    kg_regex_search_free(&search);
    if (outcome == KG_REGEX_GAVE_UP)
        pattern->gave_up = family->runaways.patterns[index] = true;
}

static void find_names(struct scan *scan, struct hits *hits)
{
    bool *marks = NULL;

    hits->rule = KG_NKI_CONFIDENTIAL_NAME;
    hits->what = "a confidential name";
    for (size_t i = 0; i < scan->family->secrets->confidential.count; i++) {
        if (!scan->family->runaways.patterns[i])
            mark_lines(scan, i, &marks);
    }
    for (size_t at = 0; marks && at <= scan->text.length; at++) {
        if (marks[at])
            add_hit(hits, at);
    }
}

static struct kg_where place_of(const struct scan *scan, struct kg_locator *locator,
                                const struct hits *hits, size_t index)
{
    struct kg_where where = kg_nki_where(scan->family, scan->name, NULL);

    kg_locator_move(locator, hits->offsets[index]);
    where.line = locator->line;
    /* A column would tell which word of the line is the secret. */
    where.column = hits->rule == KG_NKI_CONFIDENTIAL_NAME ? 0 : locator->column;
    return where;
}

static void report_each(const struct scan *scan, const struct hits *hits)
{
    const struct kg_rule *rule = &kg_nki_rules[hits->rule];
    struct kg_locator locator = kg_locator_start(scan->text.bytes);

    for (size_t i = 0; i < hits->count && i < MAX_REPORTED; i++) {
        struct kg_where where = place_of(scan, &locator, hits, i);
        if (i + 1 == MAX_REPORTED && hits->count > MAX_REPORTED) {
            where.count = (uint32_t)(hits->count - i);
            kg_check_report(scan->family->check, rule, &where, "found %s; the file has %zu in all",
                            hits->what, hits->count);
        } else {
            kg_check_report(scan->family->check, rule, &where, "found %s", hits->what);
        }
    }
}

static void report_first(const struct scan *scan, const struct hits *all, size_t kinds)
{
    struct kg_locator locator = kg_locator_start(scan->text.bytes);
    const struct hits *first = NULL;
    size_t total = 0;

    for (const struct hits *hits = all; hits < all + kinds; hits++) {
        if (hits->count && (!first || hits->offsets[0] < first->offsets[0]))
            first = hits;
        total += hits->count;
    }
    if (!first)
        return;
    struct kg_where where = place_of(scan, &locator, first, 0);
    where.count = (uint32_t)total;
    kg_check_report(scan->family->check, &kg_nki_rules[KG_NKI_IDENTIFIER_ELSEWHERE], &where,
                    "found %s; the file has %zu match%s in all", first->what, total,
                    total == 1 ? "" : "es");
}

static void scan_text(struct kg_nki_family *family, const char *name, bool is_main)
{
    struct scan scan = { .family = family, .name = name };
    struct hits hits[KG_NKI_IDENTIFIER_KINDS + 1] = { 0 };

    scan.text = kg_nki_plain_text(&scan.arena, family->text->data, family->text->length);
    scan.clues = kg_nki_clues_in(scan.text);
    for (size_t kind = 0; kind < KG_NKI_IDENTIFIER_KINDS; kind++)
        find_identifiers(&scan, kind, &hits[kind]);
    find_names(&scan, &hits[KG_NKI_IDENTIFIER_KINDS]);

    for (size_t i = 0; is_main && i < KG_COUNT(hits); i++)
        report_each(&scan, &hits[i]);
    if (!is_main)
        report_first(&scan, hits, KG_COUNT(hits));
    if (scan.gave_up) {
        struct kg_where where = kg_nki_where(family, name, NULL);
        kg_check_report(family->check, &kg_input_rules[KG_INPUT_UNREADABLE], &where,
                        "The search for identifiers takes too long");
    }
    kg_arena_free(&scan.arena);
}

void kg_nki_hygiene_scan(struct kg_nki_family *family, const char *name)
{
    scan_text(family, name, true);
}

void kg_nki_hygiene_scan_further(struct kg_nki_family *family, const char *name)
{
    scan_text(family, name, false);
}
