/* The fast reader's white space, comments and scalars. Each function takes a place in the text and
 * returns the place after what it read, or NULL to give up. */
#ifndef KG_FORMATS_YAML_FAST_SCANNER_H
#define KG_FORMATS_YAML_FAST_SCANNER_H

#include "validators/formats/node.h"
#include "validators/formats/yaml_fast_runs.h"
#include "validators/formats/yaml_scalar.h"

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

/* Whether a plain scalar that starts like a number, a name or a path starts here. */
static inline bool kg_scanner_starts_plain(const char *at)
{
    const uint64_t below_64 = UINT64_C(0x3ff) << '0' | UINT64_C(1) << '+' | UINT64_C(1) << '/' |
                              UINT64_C(1) << '(' | UINT64_C(1) << '$';
    const uint64_t from_64 = UINT64_C(0x3ffffff) << ('A' - 64) | UINT64_C(0x3ffffff) << ('a' - 64) |
                             UINT64_C(1) << ('_' - 64) | UINT64_C(1) << ('~' - 64);

    /* Alone or thrice, these two mean something else. */
    at += *at == '-';
    at += *at == '.';
    unsigned byte = (unsigned char)*at;
    return byte < 128 && ((byte < 64 ? below_64 : from_64) >> (byte % 64) & 1);
}

/* Over spaces, comments and line breaks, to the next token or the end of the text. */
const char *kg_scanner_gap(struct kg_scanner *scanner, const char *at);

/* Any scalar, plain or quoted. Only a plain one in a flow collection may go over lines. */
const char *kg_scanner_scalar(struct kg_scanner *scanner, const char *at, bool in_flow,
                              struct kg_node *node);

#endif
