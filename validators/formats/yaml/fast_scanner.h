/* The fast reader's white space, comments and scalars. Each function takes a place in the text and
 * returns the place after what it read, or NULL to give up. */
#ifndef KG_FORMATS_YAML_FAST_SCANNER_H
#define KG_FORMATS_YAML_FAST_SCANNER_H

#include "validators/formats/number.h"
#include "validators/formats/yaml/fast_runs.h"

struct kg_scanner {
    const char *end;
    const char *line_start;
    uint32_t line;
    struct kg_arena *arena; /* for the scalars that are folded over lines */
};

/* Only comments may hold more than ASCII, so bytes count as columns. */
static inline struct kg_node kg_scanner_node(const struct kg_scanner *scanner, const char *at,
                                             size_t size, enum kg_type tag)
{
    return (struct kg_node){ .text = at,
                             .size = (uint32_t)size,
                             .line = scanner->line,
                             .column = (uint32_t)(at - scanner->line_start) + 1,
                             .tag = tag };
}

static inline bool kg_scanner_is_blank(const struct kg_scanner *scanner, const char *at)
{
    return *at == ' ' || *at == '\n' || *at == '\r' || at == scanner->end;
}

/* The bytes that surely start a plain scalar. One that starts like a name is never a number. */
enum { KG_STARTS_OTHER = 1, KG_STARTS_NAME };
extern const uint8_t kg_scanner_starts[UINT8_MAX + 1];

/* Whether this word, if nothing continues it, is a plain scalar that needs no closer look: it is no
 * date, nor an integer with too few or too many digits. Names and numbers alternate without
 * pattern, so there is no branch to guess. */
static inline bool kg_scanner_is_simple(const char *at, const char *end)
{
    unsigned start = kg_scanner_starts[(unsigned char)at[*at == '-']];
    unsigned is_harmless = (unsigned)(at[sizeof "YYYY" - 1] != '-') & (unsigned)(end[-1] != '_') &
                           (unsigned)(end - at <= KG_MAX_INTEGER_DIGITS);

    return start + is_harmless >= KG_STARTS_NAME;
}

/* Over spaces, comments and line breaks, to the next token or the end of the text. */
const char *kg_scanner_gap(struct kg_scanner *scanner, const char *at);

/* For `indent`. */
enum { KG_IN_FLOW = -1, KG_ON_ONE_LINE = INT32_MAX };

/* Any scalar, plain or quoted. A plain one goes on in lines that are indented more than `indent`.
 */
const char *kg_scanner_scalar(struct kg_scanner *scanner, const char *at, ptrdiff_t indent,
                              struct kg_node *node);

#endif
