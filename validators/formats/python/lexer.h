/* Reads Python one token at a time, and measures each line's indent.
 *
 * The first fault sticks: it moves the lexer to the end of the text, where every loop of the parser
 * stops. So the parser does not test each step. */
#ifndef KG_FORMATS_PYTHON_LEXER_H
#define KG_FORMATS_PYTHON_LEXER_H

#include "validators/formats/python/tokens.h"

/* Python's own limit. It also bounds the parser's recursion. */
enum { KG_PYTHON_MAX_BRACKETS = 200 };

/* Python refuses blocks whose order would depend on how wide a tab is. */
struct kg_python_indent {
    size_t width, width_with_narrow_tabs;
};

struct kg_python_fault {
    const char *at;      /* NULL while there is no fault */
    const char *problem; /* a constant text; or what was expected, if `found` is set */
    struct kg_python_token found;
    size_t depth; /* of the brackets that were open */
};

/* Set `token.end` and `end` to the start and the end of a text whose only NUL is at `end`, zero
 * the rest, and call kg_python_next_line. */
struct kg_python_lexer {
    struct kg_python_token token; /* reading goes on from its end */
    const char *end;
    struct kg_python_indent indent; /* of the token's logical line */
    struct kg_python_fault fault;
    size_t depth;
    const char *openers[KG_PYTHON_MAX_BRACKETS];
};

/* Reads the next token of the logical line. */
void kg_python_next_token(struct kg_python_lexer *lexer);
/* Reads the first token of the next line that has one. */
void kg_python_next_line(struct kg_python_lexer *lexer);

void kg_python_fail(struct kg_python_lexer *lexer, const char *at, const char *problem);
/* Fails at the current token, saying what should have stood there. */
void kg_python_fail_expecting(struct kg_python_lexer *lexer, const char *expected);
/* A bracket that is never closed makes the parser fail some lines later. If that is the cause of
 * the fault, this moves the fault to the bracket. */
void kg_python_blame_open_bracket(struct kg_python_lexer *lexer);

static inline bool kg_python_is_newline(char byte)
{
    return byte == '\n' || byte == '\r';
}

/* Steps over one byte or a CRLF, but never over the NUL. */
static inline const char *kg_python_step(const char *at)
{
    return at + (at[0] == '\r' && at[1] == '\n' ? 2 : at[0] != '\0');
}

#endif
