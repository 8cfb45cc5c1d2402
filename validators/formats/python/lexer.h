/* Reads Python one token at a time, and measures each line's indent.
 *
 * The first fault sticks: it moves the lexer to the end of the text, where every loop of the parser
 * stops. So the parser does not test each call. */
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
void kg_python_move_fault_to_open_bracket(struct kg_python_lexer *lexer);

static inline bool kg_python_is_newline(char byte)
{
    return byte == '\n' || byte == '\r';
}

/* Skips one byte or a CRLF, but never the NUL. */
static inline const char *kg_python_skip_byte(const char *at)
{
    return at + (at[0] == '\r' && at[1] == '\n' ? 2 : at[0] != '\0');
}

/* literals.c: The lexer's reading of numbers and strings. Each `read` sets the lexer's token, or
 * fails. */

/* How a string is written. */
struct kg_python_quoting {
    const char *start; /* of the prefix */
    const char *text;  /* after the opening quotes */
    enum kg_python_kind kind;
    char quote;
    bool is_long, is_raw;
};

void kg_python_read_number(struct kg_python_lexer *lexer, const char *start);

/* Whether these letters may stand before a quote. */
bool kg_python_is_prefix(const char *start, const char *end);
struct kg_python_quoting kg_python_quoting_of(const char *start);
void kg_python_read_string(struct kg_python_lexer *lexer, const char *start);
/* Extends the token of an f-string or t-string to its closing quotes, as if it held no code. */
void kg_python_skip_fields(struct kg_python_lexer *lexer);
/* Checks a string's text from `at`, and returns the place of the next closing quote, newline that
 * it may not hold, NUL or (in an f-string or t-string) brace. After a fault that is the NUL. */
const char *kg_python_skip_text(struct kg_python_lexer *lexer,
                                const struct kg_python_quoting *quoting, const char *at);
/* Ends the token after the closing quotes that should be at `at`, or fails. */
void kg_python_close_string(struct kg_python_lexer *lexer, const struct kg_python_quoting *quoting,
                            const char *at);

#endif
