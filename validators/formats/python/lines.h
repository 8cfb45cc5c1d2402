/* Splits Python source into logical lines, checking strings and brackets on the way. It makes no
 * tokens, because most lines of a kernel are never looked into. */
#ifndef KG_FORMATS_PYTHON_LINES_H
#define KG_FORMATS_PYTHON_LINES_H

#include "validators/base/error.h"

struct kg_python_span {
    const char *start, *end;
};

struct kg_python_line {
    struct kg_python_span text; /* from the first token to the last */
    size_t indent;
};

struct kg_python_lines {
    const char *source; /* past the BOM */
    const char *at;
};

/* A NUL must follow the text. Fails on a NUL within it, and on a wrong encoding. */
enum kg_result kg_python_lines_open(struct kg_python_lines *lines, const char *text, size_t length,
                                    struct kg_error *err);
/* KG_NOT_FOUND after the last line. */
enum kg_result kg_python_lines_next(struct kg_python_lines *lines, struct kg_python_line *line,
                                    struct kg_error *err);
/* Sets a syntax error at that place in the source, and returns KG_FAILED. */
enum kg_result kg_python_lines_fail(const struct kg_python_lines *lines, const char *at,
                                    const char *problem, struct kg_error *err);

/* What follows the string that opens at this quote; NULL if it is unterminated. */
const char *kg_python_string_end(const char *quote);

#endif
