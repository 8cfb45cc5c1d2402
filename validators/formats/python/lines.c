#include "validators/formats/python/lines.h"

#include <string.h>

#include "validators/base/ascii.h"
#include "validators/base/text.h"

/* Python's own limit on open brackets, and its tab stop. */
enum { MAX_BRACKETS = 200, TAB_STOP = 8 };

enum role { PLAIN, OPENER, CLOSER, QUOTE, COMMENT, NEWLINE, BACKSLASH, ILLEGAL, END };

static const uint8_t roles[256] = {
    ['('] = OPENER,  ['['] = OPENER,   ['{'] = OPENER,   [')'] = CLOSER,
    [']'] = CLOSER,  ['}'] = CLOSER,   ['\''] = QUOTE,   ['"'] = QUOTE,
    ['#'] = COMMENT, ['\n'] = NEWLINE, ['\r'] = NEWLINE, ['\\'] = BACKSLASH,
    ['$'] = ILLEGAL, ['?'] = ILLEGAL,  ['`'] = ILLEGAL,  ['\0'] = END,
};

static enum role role_at(const char *at)
{
    return roles[(unsigned char)*at];
}

static const char *line_end(const char *at)
{
    return at + strcspn(at, "\r\n");
}

static const char *after_newline(const char *at)
{
    return at + (at[0] == '\r' && at[1] == '\n' ? 2 : at[0] != '\0');
}

static bool declares_coding(const char *at)
{
    for (int line = 1; line <= 2; line++, at = after_newline(line_end(at))) {
        at += strspn(at, " \t\f");
        size_t length = (size_t)(line_end(at) - at);
        if (*at == '#' && (memmem(at, length, "coding:", 7) || memmem(at, length, "coding=", 7)))
            return true;
    }
    return false;
}

enum kg_result kg_python_lines_fail(const struct kg_python_lines *lines, const char *at,
                                    const char *problem, struct kg_error *err)
{
    uint32_t line, column;

    kg_text_locate(lines->source, (size_t)(at - lines->source), &line, &column);
    return kg_error_at(err, line, column, "%s", problem);
}

enum kg_result kg_python_lines_open(struct kg_python_lines *lines, const char *text, size_t length,
                                    struct kg_error *err)
{
    const char *end = text + length, *nul = memchr(text, '\0', length);

    text += kg_text_starts_with(text, "\xef\xbb\xbf") ? 3 : 0;
    length = (size_t)(end - text);
    *lines = (struct kg_python_lines){ .source = text, .at = text };
    if (nul)
        return kg_python_lines_fail(lines, nul, "a NUL byte; save the file as UTF-8", err);
    if (kg_ascii_only(text, length) || declares_coding(text))
        return KG_OK;
    return kg_text_require_utf8(text, length, err);
}

const char *kg_python_string_end(const char *quote)
{
    bool is_long = quote[1] == *quote && quote[2] == *quote;
    const char stops[] = { *quote, '\\', is_long ? '\0' : '\n', '\r', '\0' };

    for (const char *at = quote + (is_long ? 3 : 1);;) {
        at += strcspn(at, stops);
        if (*at == '\\')
            at = after_newline(at + 1);
        else if (*at != *quote)
            return NULL;
        else if (!is_long)
            return at + 1;
        else if (at[1] == *quote && at[2] == *quote)
            return at + 3;
        else
            at++;
    }
}

/* Moves to the first token of the next line that has one, and measures its indent. */
static const char *skip_blank_lines(const char *at, size_t *indent)
{
    bool continued = false; /* after a backslash, the indent before it stands */

    for (*indent = 0;;) {
        size_t width = *indent;
        for (; *at == ' ' || *at == '\t' || *at == '\f'; at++)
            width = *at == ' ' ? width + 1 : *at == '\t' ? (width / TAB_STOP + 1) * TAB_STOP : 0;
        *indent = continued && *indent ? *indent : width;
        continued = *at == '\\' && role_at(at + 1) == NEWLINE;
        if (!continued && role_at(at) != COMMENT && role_at(at) != NEWLINE)
            return at;
        at = after_newline(*at == '#' || continued ? line_end(at) : at);
        *indent = continued ? *indent : 0;
    }
}

static bool closes(char opener, char closer)
{
    return closer == (opener == '(' ? ')' : opener == '[' ? ']' : '}');
}

/* Moves *at to the comment or newline that ends the logical line. On a fault, moves it there and
 * returns what is wrong. */
static const char *find_end(const char **place)
{
    const char *open[MAX_BRACKETS];
    size_t depth = 0;

    for (const char *at = *place;;) {
        while (role_at(at) == PLAIN)
            at++;
        *place = at;
        switch (role_at(at)) {
        case OPENER:
            if (depth == MAX_BRACKETS)
                return "brackets are nested deeper than Python allows";
            open[depth++] = at++;
            break;
        case CLOSER:
            if (depth == 0 || !closes(*open[--depth], *at++))
                return "this bracket matches no open one";
            break;
        case QUOTE:
            if (!(at = kg_python_string_end(at)))
                return "this string is never closed";
            break;
        case COMMENT:
        case NEWLINE:
            if (depth == 0)
                return NULL;
            at = *at == '#' ? line_end(at) : at + 1;
            break;
        case BACKSLASH:
            if (role_at(at + 1) != NEWLINE || !*(at = after_newline(at + 1)))
                return "a backslash outside a string must end a line that another continues";
            break;
        case ILLEGAL:
            return "a dollar sign, question mark or backquote outside a string";
        default:
            *place = depth ? open[depth - 1] : at;
            return depth ? "this bracket is never closed" : NULL;
        }
    }
}

static bool is_filler(const char *at)
{
    return *at == ' ' || *at == '\t' || *at == '\f' || *at == '\\' || role_at(at) == NEWLINE;
}

enum kg_result kg_python_lines_next(struct kg_python_lines *lines, struct kg_python_line *line,
                                    struct kg_error *err)
{
    const char *start = skip_blank_lines(lines->at, &line->indent), *end = start;

    if (!*start)
        return KG_NOT_FOUND;
    const char *problem = find_end(&end);
    if (problem)
        return kg_python_lines_fail(lines, end, problem, err);
    lines->at = after_newline(*end == '#' ? line_end(end) : end);
    while (is_filler(end - 1))
        end--;
    line->text = (struct kg_python_span){ start, end };
    return KG_OK;
}
