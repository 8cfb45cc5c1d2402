#include "validators/checkers/nki_dataset/hygiene/private.h"

#include <string.h>

#include "validators/checkers/nki_dataset/secrets/lookalikes.h"

/* Pieces overlap, so that each match is judged with this much on both sides of its start. */
enum { MARGIN_BYTES = 512 };

/* Text that was taken from a piece. */
struct extract {
    struct kg_buffer text;
    size_t from, to; /* only matches that start between these offsets count */
    /* The bytes behind the text, offset for offset; NULL if it is known to be text. */
    const struct kg_buffer *data;
};

/* The other patterns are too long for numbers to match them. */
static bool can_match_by_chance(enum kg_nki_rule rule)
{
    return rule == KG_NKI_IP_ADDRESS || rule == KG_NKI_TICKET_ID ||
           rule == KG_NKI_CONFIDENTIAL_NAME;
}

static enum kg_regex_outcome find(const struct extract *extract, const struct kg_regex *regex,
                                  enum kg_nki_rule rule)
{
    struct kg_regex_search search = { regex,
                                      { extract->text.data, extract->text.length },
                                      .from = extract->from };
    enum kg_regex_outcome outcome;

    while ((outcome = kg_regex_next(&search)) == KG_REGEX_MATCH) {
        if (search.start < search.end && search.start < extract->to &&
            !kg_nki_is_lookalike(rule, &search) &&
            !(extract->data && can_match_by_chance(rule) &&
              kg_nki_could_be_chance(extract->data, search.start, search.end)))
            break;
    }
    kg_regex_search_free(&search);
    return outcome;
}

static void report(struct kg_nki_binary_scan *scan, enum kg_nki_rule rule, const char *what)
{
    scan->reported[rule] = true;
    if (strcmp(scan->member, ".") == 0)
        kg_nki_report(scan->family, rule, scan->name, NULL, "found %s in this binary file", what);
    else
        kg_nki_report(scan->family, rule, scan->name, NULL, "found %s in '%s'", what, scan->member);
}

static void search_extract(struct kg_nki_binary_scan *scan, const struct extract *extract)
{
    struct kg_nki_family *family = scan->family;
    struct kg_nki_secrets *secrets = family->secrets;
    unsigned fragments =
        kg_nki_prefilter((struct kg_regex_text){ extract->text.data, extract->text.length }).kinds;

    for (size_t i = 0; i < KG_NKI_IDENTIFIER_KINDS; i++) {
        const struct kg_nki_identifier *identifier = &kg_nki_identifiers[i];
        enum kg_nki_rule rule =
            kg_nki_is_credential(identifier->rule) ? identifier->rule : KG_NKI_IDENTIFIER_ELSEWHERE;
        if (fragments & identifier->fragment && !scan->reported[rule] &&
            find(extract, secrets->identifiers[i], identifier->rule) == KG_REGEX_MATCH)
            report(scan, rule, identifier->what);
    }
    for (size_t i = 0; i < secrets->confidential.count; i++) {
        struct kg_nki_pattern *pattern = &secrets->confidential.items[i];
        if (scan->reported[KG_NKI_IDENTIFIER_ELSEWHERE] || family->runaways.patterns[i])
            continue;
        enum kg_regex_outcome outcome = find(extract, pattern->regex, KG_NKI_CONFIDENTIAL_NAME);
        if (outcome == KG_REGEX_MATCH)
            report(scan, KG_NKI_IDENTIFIER_ELSEWHERE, "a confidential name");
        else if (outcome == KG_REGEX_GAVE_UP)
            pattern->gave_up = family->runaways.patterns[i] = true;
    }
}

/* The byte before an ARN is often its length, which reads as a letter or a digit. */
static void separate_arns(struct kg_buffer *text)
{
    char *end = text->data + text->length;

    for (char *at = text->data; (at = memmem(at, (size_t)(end - at), "arn:aws:", 8)); at++) {
        if (at > text->data)
            at[-1] = '\n';
    }
}

static void search_bytes(struct kg_nki_binary_scan *scan, const struct kg_buffer *data, size_t from,
                         size_t to)
{
    struct extract extract = { .from = from, .to = to, .data = data };

    kg_nki_printable_bytes(data, &extract.text);
    separate_arns(&extract.text);
    search_extract(scan, &extract);
    kg_buffer_free(&extract.text);
}

void kg_nki_scan_binary_piece(struct kg_nki_binary_scan *scan, struct kg_buffer *piece,
                              bool is_last)
{
    struct kg_nki_strings strings = { 0 };

    if (!is_last && piece->length < KG_NKI_PIECE_BYTES)
        return;
    search_bytes(scan, piece, scan->from, piece->length - (is_last ? 0 : MARGIN_BYTES));
    kg_nki_extract_strings(piece, &strings);
    search_extract(scan, &(struct extract){ strings.certain, .to = strings.certain.length });
    search_bytes(scan, &strings.likely, 0, strings.likely.length);
    kg_buffer_free(&strings.certain);
    kg_buffer_free(&strings.likely);
    if (!is_last) {
        size_t overlap = (size_t)2 * MARGIN_BYTES;
        memmove(piece->data, piece->data + piece->length - overlap, overlap);
        piece->length = overlap;
        scan->from = MARGIN_BYTES;
    }
}
