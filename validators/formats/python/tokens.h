/* The tokens of a logical line that kg_python_lines_next has accepted. A token is a span, which
 * is empty when there is none left. Each `take` moves the start of *rest past what it returns. */
#ifndef KG_FORMATS_PYTHON_TOKENS_H
#define KG_FORMATS_PYTHON_TOKENS_H

#include <string.h>

#include "validators/base/buffer.h"
#include "validators/formats/python/lines.h"

/* Each bracket that is looked into costs another pass over what it holds. Past so many in each
 * other, a name is not bound, a decorator is no jit, and a condition may be true. */
enum { KG_PYTHON_MAX_UNWRAPPED = 10 };

struct kg_python_span kg_python_take_token(struct kg_python_span *rest);
/* The same, but a bracket comes with all that it encloses. */
struct kg_python_span kg_python_take(struct kg_python_span *rest);
/* Takes the next token only if it is this one. */
bool kg_python_accept(struct kg_python_span *rest, const char *text);
/* Takes all up to a separator that is outside brackets and a lambda's parameters, and drops the
 * separator. Without one it takes everything, and returns false. */
bool kg_python_take_until(struct kg_python_span *rest, const char *separator,
                          struct kg_python_span *taken);

static inline bool kg_python_is_empty(struct kg_python_span span)
{
    return span.start >= span.end;
}

static inline bool kg_python_is(struct kg_python_span token, const char *text)
{
    size_t length = strlen(text);
    return (size_t)(token.end - token.start) == length && memcmp(token.start, text, length) == 0;
}

bool kg_python_is_name(struct kg_python_span token);
bool kg_python_is_string(struct kg_python_span token);
/* What is inside a token that starts with a bracket. */
struct kg_python_span kg_python_inside(struct kg_python_span group);
/* An expression without the parentheses that enclose all of it. */
struct kg_python_span kg_python_unwrap(struct kg_python_span expression);
/* Appends a name in the form that Python looks it up by (NFKC). */
void kg_python_append_name(struct kg_buffer *out, struct kg_python_span name);

#endif
