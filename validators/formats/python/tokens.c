#include "validators/formats/python/tokens.h"

#include <stdlib.h>
#include <uninorm.h>

#include "validators/base/ascii.h"

static bool is_name_byte(char byte)
{
    unsigned c = (unsigned char)byte;
    return (c | 0x20) - 'a' < 26 || c - '0' < 10 || c == '_' || c >= 0x80;
}

static bool is_quote(char byte)
{
    return byte == '"' || byte == '\'';
}

static int nesting_of(char byte)
{
    return (byte == '(' || byte == '[' || byte == '{') -
           (byte == ')' || byte == ']' || byte == '}');
}

static const char *skip_space(const char *at, const char *end)
{
    while (at < end && ((unsigned char)*at <= ' ' || *at == '\\' || *at == '#'))
        at += *at == '#' ? strcspn(at, "\r\n") : 1;
    return at < end ? at : end;
}

static const char *token_end(const char *start)
{
    const char *at = start;

    while (is_name_byte(*at))
        at++;
    if (is_quote(*at) && start + strspn(start, "rRbBuUfFtT") == at)
        return kg_python_string_end(at);
    if (at > start)
        return at;
    if (!strchr("+-*/%&|^@<>=!:", *at))
        return at + 1;
    /* An operator that ends in "=" is one token, so that it is not taken for an assignment. */
    at += at[1] == at[0] && at[2] == '=' && strchr("*/<>", *at) ? 2 : 1;
    return at + (*at == '=');
}

struct kg_python_span kg_python_take_token(struct kg_python_span *rest)
{
    const char *start = skip_space(rest->start, rest->end);

    rest->start = start < rest->end ? token_end(start) : start;
    return (struct kg_python_span){ start, rest->start };
}

struct kg_python_span kg_python_take(struct kg_python_span *rest)
{
    struct kg_python_span token = kg_python_take_token(rest);
    int depth = kg_python_is_empty(token) ? 0 : nesting_of(*token.start);

    while (depth > 0 && token.end < rest->end) {
        const char *at = token.end;
        if (is_quote(*at))
            token.end = kg_python_string_end(at);
        else
            token.end += *at == '#' ? strcspn(at, "\r\n") : 1;
        depth += nesting_of(*at);
    }
    rest->start = token.end;
    return token;
}

bool kg_python_accept(struct kg_python_span *rest, const char *text)
{
    struct kg_python_span after = *rest;

    if (!kg_python_is(kg_python_take_token(&after), text))
        return false;
    *rest = after;
    return true;
}

bool kg_python_take_until(struct kg_python_span *rest, const char *separator,
                          struct kg_python_span *taken)
{
    struct kg_python_span token;
    size_t lambdas = 0;

    *taken = *rest;
    while (!kg_python_is_empty(token = kg_python_take(rest))) {
        if (lambdas == 0 && kg_python_is(token, separator)) {
            taken->end = token.start;
            return true;
        }
        if (kg_python_is(token, "lambda"))
            lambdas++;
        else if (lambdas > 0 && kg_python_is(token, ":"))
            lambdas--;
    }
    return false;
}

bool kg_python_is_name(struct kg_python_span token)
{
    return !kg_python_is_empty(token) && is_name_byte(*token.start) && !is_quote(token.end[-1]);
}

bool kg_python_is_string(struct kg_python_span token)
{
    return !kg_python_is_empty(token) && is_quote(token.end[-1]);
}

struct kg_python_span kg_python_inside(struct kg_python_span group)
{
    return (struct kg_python_span){ group.start + 1, group.end - 1 };
}

struct kg_python_span kg_python_unwrap(struct kg_python_span expression)
{
    for (int depth = 0; depth < KG_PYTHON_MAX_UNWRAPPED; depth++) {
        struct kg_python_span rest = expression, first = kg_python_take(&rest);
        if (kg_python_is_empty(first) || *first.start != '(' ||
            !kg_python_is_empty(kg_python_take_token(&rest)))
            break;
        expression = kg_python_inside(first);
    }
    return expression;
}

void kg_python_append_name(struct kg_buffer *out, struct kg_python_span name)
{
    size_t length = (size_t)(name.end - name.start);

    if (kg_ascii_only(name.start, length)) {
        kg_buffer_append(out, name.start, length);
        return;
    }
    uint8_t *normal =
        u8_normalize(UNINORM_NFKC, (const uint8_t *)name.start, length, NULL, &length);
    if (!normal)
        kg_memory_exhausted();
    kg_buffer_append(out, normal, length);
    free(normal);
}
