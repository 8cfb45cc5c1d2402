/* The lexer's reading of numbers and strings. Each `read` sets the lexer's token, or fails. */
#ifndef KG_FORMATS_PYTHON_LITERALS_H
#define KG_FORMATS_PYTHON_LITERALS_H

#include "validators/formats/python/lexer.h"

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
