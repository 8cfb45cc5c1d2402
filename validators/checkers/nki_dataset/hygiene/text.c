#include "validators/checkers/nki_dataset/hygiene/private.h"

#include <string.h>

#include "validators/base/locator.h"
#include "validators/base/path.h"
#include "validators/checkers/nki_dataset/secrets/lookalikes.h"
#include "validators/checkers/nki_dataset/secrets/plain_text.h"

/* This many matches are reported for each file and rule. One pasted log would otherwise fill the
 * report. */
enum { MAX_REPORTED = 50 };

/* The matches of one rule. */
struct hits {
    enum kg_nki_rule rule;
    const char *what;
    size_t count;
    size_t offsets[MAX_REPORTED];
};

struct scan {
    struct kg_nki_family *family;
    const char *name, *member;
    bool as_upstream; /* upstream scans this text too, so lookalikes count */
    struct kg_arena arena;
    struct kg_regex_text text;
    struct kg_nki_fragments fragments;
    struct hits hits[KG_NKI_IDENTIFIER_KINDS + 1]; /* the last are of confidential names */
    bool gave_up;                                  /* a generic pattern did */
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

static bool is_drawing(const struct scan *scan)
{
    return kg_text_ends_with(scan->name, ".svg") || kg_text_ends_with(scan->member, ".svg");
}

static bool is_reportable(struct scan *scan, enum kg_nki_rule rule,
                          const struct kg_regex_search *search, struct lookahead *ahead)
{
    if (scan->as_upstream)
        return rule != KG_NKI_ACCOUNT_ID || account_word_follows(scan, ahead, search->end);
    /* A drawing runs its coordinates together, as in 10.5.25.75. */
    return !(rule == KG_NKI_IP_ADDRESS && is_drawing(scan)) && !kg_nki_is_lookalike(rule, search);
}

static void find_identifiers(struct scan *scan, size_t kind, struct hits *hits)
{
    const struct kg_nki_identifier *identifier = &kg_nki_identifiers[kind];
    const struct kg_nki_secrets *secrets = scan->family->secrets;
    struct kg_regex_search search = { .regex = secrets->identifiers[kind], .text = scan->text };
    struct lookahead ahead = { .words = { .regex = secrets->account_words, .text = scan->text } };

    hits->rule = identifier->rule;
    hits->what = identifier->what;
    if (!(scan->fragments.kinds & identifier->fragment))
        return;
    /* No generic match spans lines, so only those from the first fragment to the last are searched.
     */
    const char *newline = memrchr(scan->text.bytes, '\n', scan->fragments.first);
    search.from = newline ? (size_t)(newline - scan->text.bytes) : 0;
    search.text.length = end_of_line(scan, scan->fragments.end);
    while (finds(scan, &search)) {
        if (is_reportable(scan, hits->rule, &search, &ahead))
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

/* The finding stands for `count` matches, and `total` ends its message. */
static void report(struct scan *scan, enum kg_nki_rule rule, const struct hits *hits,
                   const struct kg_locator *locator, size_t count, const char *total)
{
    struct kg_where where = { .path = kg_path_join(&scan->arena, scan->family->path, scan->name),
                              .count = (uint32_t)count };
    const char *place = "";

    if (strcmp(scan->member, ".") != 0) {
        place = kg_arena_printf(&scan->arena, " in '%s', line %u", scan->member, locator->line);
    } else {
        where.line = locator->line;
        /* A column would tell which word of the line is the secret. */
        where.column = hits->rule == KG_NKI_CONFIDENTIAL_NAME ? 0 : locator->column;
    }
    kg_check_report(scan->family->check, &kg_nki_rules[rule], &where, "found %s%s%s", hits->what,
                    place, total);
}

static void report_each(struct scan *scan, const struct hits *hits)
{
    struct kg_locator locator = kg_locator_start(scan->text.bytes);

    for (size_t i = 0; i < hits->count && i < MAX_REPORTED; i++) {
        kg_locator_move(&locator, hits->offsets[i]);
        if (i + 1 == MAX_REPORTED && hits->count > MAX_REPORTED)
            report(scan, hits->rule, hits, &locator, hits->count - i,
                   kg_arena_printf(&scan->arena, "; the file has %zu in all", hits->count));
        else
            report(scan, hits->rule, hits, &locator, 1, "");
    }
}

static bool has_own_findings(const struct scan *scan, const struct hits *hits)
{
    return scan->as_upstream || kg_nki_is_credential(hits->rule);
}

static void report_the_rest_as_one(struct scan *scan)
{
    struct kg_locator locator = kg_locator_start(scan->text.bytes);
    const struct hits *first = NULL;
    size_t total = 0;

    for (const struct hits *hits = scan->hits; hits < scan->hits + KG_COUNT(scan->hits); hits++) {
        if (!hits->count || has_own_findings(scan, hits))
            continue;
        first = first && first->offsets[0] <= hits->offsets[0] ? first : hits;
        total += hits->count;
    }
    if (!first)
        return;
    kg_locator_move(&locator, first->offsets[0]);
    report(scan, KG_NKI_IDENTIFIER_ELSEWHERE, first, &locator, total,
           kg_arena_printf(&scan->arena, "; the file has %zu match%s in all", total,
                           total == 1 ? "" : "es"));
}

static void find_all(struct scan *scan, const char *bytes, size_t length)
{
    scan->text = kg_nki_plain_text(&scan->arena, bytes, length);
    scan->fragments = kg_nki_prefilter(scan->text);
    for (size_t kind = 0; kind < KG_NKI_IDENTIFIER_KINDS; kind++)
        find_identifiers(scan, kind, &scan->hits[kind]);
    find_names(scan, &scan->hits[KG_NKI_IDENTIFIER_KINDS]);
}

static void scan_text(struct kg_nki_family *family, const char *name, const char *member,
                      const struct kg_buffer *text, bool as_upstream)
{
    struct scan scan = {
        .family = family, .name = name, .member = member, .as_upstream = as_upstream
    };

    find_all(&scan, text->data, text->length);
    for (size_t i = 0; i < KG_COUNT(scan.hits); i++) {
        if (has_own_findings(&scan, &scan.hits[i]))
            report_each(&scan, &scan.hits[i]);
    }
    report_the_rest_as_one(&scan);
    if (scan.gave_up) {
        struct kg_where where = kg_nki_where(family, name, NULL);
        where.extra = !as_upstream;
        kg_check_report(family->check, &kg_input_rules[KG_INPUT_UNREADABLE], &where,
                        "The search for identifiers takes too long");
    }
    kg_arena_free(&scan.arena);
}

void kg_nki_scan_as_upstream(struct kg_nki_family *family, const char *name)
{
    scan_text(family, name, ".", family->text, true);
    if (kg_nki_is_wide_text(family->text))
        kg_nki_scan_beyond_upstream(family, name, ".", family->text);
}

void kg_nki_scan_beyond_upstream(struct kg_nki_family *family, const char *name, const char *member,
                                 const struct kg_buffer *content)
{
    struct kg_buffer utf8 = { 0 };

    if (kg_nki_is_wide_text(content)) {
        kg_nki_wide_to_utf8(content, &utf8);
        content = &utf8;
    }
    scan_text(family, name, member, content, false);
    kg_buffer_free(&utf8);
}

static const char *first_class(const struct scan *scan)
{
    for (size_t i = 0; i < KG_COUNT(scan->hits); i++) {
        if (scan->hits[i].count)
            return scan->hits[i].what;
    }
    return NULL;
}

void kg_nki_scan_name(struct kg_nki_family *family, const char *name, const char *member)
{
    struct scan scan = { .family = family, .name = "", .member = "." };
    bool is_member = strcmp(member, ".") != 0;
    const char *own = is_member ? member : kg_path_name(name);

    find_all(&scan, own, strlen(own));
    if (strchr(own, '_'))
        find_all(&scan, kg_nki_split_words(&scan.arena, own), strlen(own));
    if (first_class(&scan))
        kg_nki_report(family, KG_NKI_IDENTIFIER_IN_NAME, name, NULL, "%s holds %s",
                      is_member ? "the name of a file in this archive" : "the name",
                      first_class(&scan));
    kg_arena_free(&scan.arena);
}
