#include "validators/formats/python/lexer.h"

#include <unictype.h>
#include <unistr.h>

enum { TAB_STOP = 8, MOST_KEYWORDS_WITH_ONE_INITIAL = 5 };

struct keyword {
    char text[sizeof "continue"];
    uint8_t length, kind;
};

/* clang-format off */
#define KEYWORD(text, kind) { text, sizeof(text) - 1, KG_PY_##kind }
static const struct keyword keywords[128][MOST_KEYWORDS_WITH_ONE_INITIAL + 1] = {
    ['F'] = { KEYWORD("False", CONSTANT) },
    ['N'] = { KEYWORD("None", CONSTANT) },
    ['T'] = { KEYWORD("True", CONSTANT) },
    ['a'] = { KEYWORD("and", AND_OR), KEYWORD("as", AS), KEYWORD("assert", ASSERT),
              KEYWORD("async", ASYNC), KEYWORD("await", AWAIT) },
    ['b'] = { KEYWORD("break", BREAK_CONTINUE) },
    ['c'] = { KEYWORD("class", CLASS), KEYWORD("continue", BREAK_CONTINUE) },
    ['d'] = { KEYWORD("def", DEF), KEYWORD("del", DEL) },
    ['e'] = { KEYWORD("else", ELSE), KEYWORD("elif", ELIF), KEYWORD("except", EXCEPT) },
    ['f'] = { KEYWORD("for", FOR), KEYWORD("from", FROM), KEYWORD("finally", FINALLY) },
    ['g'] = { KEYWORD("global", GLOBAL_NONLOCAL) },
    ['i'] = { KEYWORD("if", IF), KEYWORD("in", IN), KEYWORD("is", IS), KEYWORD("import", IMPORT) },
    ['l'] = { KEYWORD("lambda", LAMBDA) },
    ['n'] = { KEYWORD("not", NOT), KEYWORD("nonlocal", GLOBAL_NONLOCAL) },
    ['o'] = { KEYWORD("or", AND_OR) },
    ['p'] = { KEYWORD("pass", PASS) },
    ['r'] = { KEYWORD("return", RETURN), KEYWORD("raise", RAISE) },
    ['t'] = { KEYWORD("try", TRY) },
    ['w'] = { KEYWORD("with", WITH), KEYWORD("while", WHILE) },
    ['y'] = { KEYWORD("yield", YIELD) },
};

/* The kind of token that each ASCII byte starts, unless the bytes after it make it another. */
static const uint8_t kinds[256] = {
    ['a' ... 'z'] = KG_PY_NAME, ['A' ... 'Z'] = KG_PY_NAME, ['_'] = KG_PY_NAME,
    ['0' ... '9'] = KG_PY_NUMBER, ['"'] = KG_PY_STRING, ['\''] = KG_PY_STRING,
    ['('] = KG_PY_OPEN_PAREN, ['['] = KG_PY_OPEN_SQUARE, ['{'] = KG_PY_OPEN_BRACE,
    [')'] = KG_PY_CLOSE_PAREN, [']'] = KG_PY_CLOSE_SQUARE, ['}'] = KG_PY_CLOSE_BRACE,
    ['+'] = KG_PY_SIGN, ['-'] = KG_PY_SIGN, ['~'] = KG_PY_TILDE, ['*'] = KG_PY_STAR,
    ['/'] = KG_PY_SLASH, ['|'] = KG_PY_BAR, ['@'] = KG_PY_AT,
    ['%'] = KG_PY_ARITHMETIC, ['&'] = KG_PY_ARITHMETIC, ['^'] = KG_PY_ARITHMETIC,
    ['<'] = KG_PY_COMPARISON, ['>'] = KG_PY_COMPARISON, ['='] = KG_PY_EQUALS, ['!'] = KG_PY_BANG,
    [','] = KG_PY_COMMA, [':'] = KG_PY_COLON, [';'] = KG_PY_SEMICOLON, ['.'] = KG_PY_DOT,
    ['\n'] = KG_PY_NEWLINE, ['\r'] = KG_PY_NEWLINE, ['#'] = KG_PY_NEWLINE, ['\0'] = KG_PY_NEWLINE,
};
/* clang-format on */

static const char never_closed[] = "this bracket is never closed";

static enum kg_python_kind kind_at(const char *at)
{
    return kinds[(unsigned char)*at];
}

static bool is_ascii_name_byte(const char *at)
{
    return kind_at(at) == KG_PY_NAME || kind_at(at) == KG_PY_NUMBER;
}

static void set_token(struct kg_python_lexer *lexer, enum kg_python_kind kind, const char *start,
                      const char *end)
{
    lexer->token = (struct kg_python_token){ kind, start, end };
}

void kg_python_fail(struct kg_python_lexer *lexer, const char *at, const char *problem)
{
    if (!lexer->fault.at)
        lexer->fault = (struct kg_python_fault){ .at = at, .problem = problem };
    set_token(lexer, KG_PY_END, lexer->end, lexer->end);
    lexer->indent = (struct kg_python_indent){ 0 };
    lexer->depth = 0;
}

void kg_python_fail_expecting(struct kg_python_lexer *lexer, const char *expected)
{
    if (!lexer->fault.at)
        lexer->fault =
            (struct kg_python_fault){ lexer->token.start, expected, lexer->token, lexer->depth };
    kg_python_fail(lexer, lexer->token.start, expected);
}

static enum kg_python_kind kind_of_word(const char *word, size_t length)
{
    for (const struct keyword *keyword = keywords[(unsigned char)*word]; keyword->length; keyword++)
        if (keyword->length == length && keyword->text[1] == word[1] &&
            memcmp(keyword->text, word, length) == 0)
            return keyword->kind;
    return KG_PY_NAME;
}

/* A character that our Unicode tables lack may be a letter in Python's. */
static bool may_be_in_name(ucs4_t character, bool is_first)
{
    return (is_first ? uc_is_property_xid_start : uc_is_property_xid_continue)(character) ||
           uc_is_property_unassigned_code_value(character);
}

/* Reads the rest of a name, from a character that is not ASCII. */
static void read_wide_name(struct kg_python_lexer *lexer, const char *start, const char *at)
{
    while (is_ascii_name_byte(at) || *at & 0x80) {
        ucs4_t character;
        int length = u8_mbtouc(&character, (const uint8_t *)at, (size_t)(lexer->end - at));
        if (length > 1 && !may_be_in_name(character, at == start)) {
            kg_python_fail(lexer, at,
                           "this character may stand only in a string or comment; is it a "
                           "typographic quote, dash or space?");
            return;
        }
        at += length;
    }
    set_token(lexer, KG_PY_NAME, start, at);
}

static void read_word(struct kg_python_lexer *lexer, const char *start)
{
    const char *at = start + 1;

    while (is_ascii_name_byte(at))
        at++;
    if (*at & 0x80)
        read_wide_name(lexer, start, at);
    else if (kind_at(at) == KG_PY_STRING && kg_python_is_prefix(start, at))
        kg_python_read_string(lexer, start);
    else
        set_token(lexer, kind_of_word(start, (size_t)(at - start)), start, at);
}

static void read_opener(struct kg_python_lexer *lexer, const char *at)
{
    if (lexer->depth == KG_PYTHON_MAX_BRACKETS) {
        kg_python_fail(lexer, at, "brackets are nested deeper than Python allows");
        return;
    }
    lexer->openers[lexer->depth++] = at;
    set_token(lexer, kind_at(at), at, at + 1);
}

static void read_closer(struct kg_python_lexer *lexer, const char *at)
{
    int opener = *at == ')' ? '(' : *at == ']' ? '[' : '{';

    if (lexer->depth == 0 || *lexer->openers[--lexer->depth] != opener)
        kg_python_fail(lexer, at, "this bracket matches no open one");
    else
        set_token(lexer, kind_at(at), at, at + 1);
}

static void read_dot(struct kg_python_lexer *lexer, const char *at)
{
    if (kind_at(at + 1) == KG_PY_NUMBER)
        kg_python_read_number(lexer, at);
    else if (at[1] == '.' && at[2] == '.')
        set_token(lexer, KG_PY_ELLIPSIS, at, at + 3);
    else
        set_token(lexer, KG_PY_DOT, at, at + 1);
}

/* Reads an operator that may be doubled, and that "=" may follow. */
static void read_operator(struct kg_python_lexer *lexer, const char *start)
{
    enum kg_python_kind kind = kind_at(start);
    const char *at = start + 1;

    if (*at == *start && strchr("*/<>", *at)) {
        kind = *at++ == '*' ? KG_PY_DOUBLE_STAR : KG_PY_ARITHMETIC;
    } else if (*at == '>' && *start == '-') {
        set_token(lexer, KG_PY_ARROW, start, at + 1);
        return;
    }
    if (*at != '=')
        set_token(lexer, kind, start, at);
    else if (kg_python_is_arithmetic(kind))
        set_token(lexer, KG_PY_AUGMENTED, start, at + 1);
    else
        set_token(lexer, kind == KG_PY_COLON ? KG_PY_WALRUS : KG_PY_COMPARISON, start, at + 1);
}

static const char *after_line(const char *at)
{
    return kg_python_skip_byte(*at == '#' ? at + strcspn(at, "\r\n") : at);
}

/* Returns the start of the line that this backslash joins on, or fails. */
static const char *after_backslash(struct kg_python_lexer *lexer, const char *at)
{
    if (kg_python_is_newline(at[1]) && *kg_python_skip_byte(at + 1))
        return kg_python_skip_byte(at + 1);
    kg_python_fail(lexer, at,
                   "a backslash outside a string must end a line that another continues");
    return lexer->end;
}

/* Deals with a byte that starts no ASCII token. Returns where to go on if it was only space. */
static const char *read_other(struct kg_python_lexer *lexer, const char *at)
{
    if (*at == '\t' || *at == '\f')
        return at + 1;
    if (*at == '\\')
        return after_backslash(lexer, at);
    if (*at & 0x80)
        read_wide_name(lexer, at, at);
    else if (strchr("$?`", *at))
        kg_python_fail(lexer, at, "a dollar sign, question mark or backquote outside a string");
    else
        kg_python_fail(lexer, at, "a control character outside a string");
    return NULL;
}

/* Returns where to go on if the end of this line is only space, as it is within brackets. */
static const char *read_line_end(struct kg_python_lexer *lexer, const char *at)
{
    if (lexer->depth == 0)
        set_token(lexer, KG_PY_NEWLINE, at, after_line(at));
    else if (*at)
        return after_line(at);
    else
        kg_python_fail(lexer, lexer->openers[lexer->depth - 1], never_closed);
    return NULL;
}

void kg_python_next_token(struct kg_python_lexer *lexer)
{
    for (const char *at = lexer->token.end; at;) {
        while (*at == ' ')
            at++;
        switch (kind_at(at)) {
        case KG_PY_NAME:
            return read_word(lexer, at);
        case KG_PY_NUMBER:
            return kg_python_read_number(lexer, at);
        case KG_PY_STRING:
            return kg_python_read_string(lexer, at);
        case KG_PY_OPEN_PAREN ... KG_PY_OPEN_BRACE:
            return read_opener(lexer, at);
        case KG_PY_CLOSE_PAREN ... KG_PY_CLOSE_BRACE:
            return read_closer(lexer, at);
        case KG_PY_DOT:
            return read_dot(lexer, at);
        case KG_PY_COMMA:
        case KG_PY_SEMICOLON:
        case KG_PY_TILDE:
            return set_token(lexer, kind_at(at), at, at + 1);
        case KG_PY_NEWLINE:
            at = read_line_end(lexer, at);
            break;
        case KG_PY_END:
            at = read_other(lexer, at);
            break;
        default:
            return read_operator(lexer, at);
        }
    }
}

/* Measures the indent of a line, and returns what follows it. */
static const char *measure_indent(struct kg_python_lexer *lexer, const char *at)
{
    size_t width = 0, narrow = 0, before_backslash = 0;

    for (;;) {
        const char *spaces = at;
        while (*at == ' ')
            at++;
        width += (size_t)(at - spaces);
        narrow += (size_t)(at - spaces);
        if (*at == '\t') {
            width = (width / TAB_STOP + 1) * TAB_STOP;
            narrow++;
            at++;
        } else if (*at == '\f') {
            width = narrow = 0;
            at++;
        } else if (*at == '\\') {
            before_backslash = before_backslash ? before_backslash : width;
            at = after_backslash(lexer, at);
        } else {
            break;
        }
    }
    if (before_backslash)
        width = narrow = before_backslash;
    lexer->indent = (struct kg_python_indent){ width, narrow };
    return at;
}

void kg_python_next_line(struct kg_python_lexer *lexer)
{
    const char *at = measure_indent(lexer, lexer->token.end);

    while (*at && kind_at(at) == KG_PY_NEWLINE)
        at = measure_indent(lexer, after_line(at));
    set_token(lexer, KG_PY_END, at, at);
    if (*at)
        kg_python_next_token(lexer);
    else
        lexer->indent = (struct kg_python_indent){ 0 };
}

void kg_python_move_fault_to_open_bracket(struct kg_python_lexer *lexer)
{
    struct kg_python_fault fault = lexer->fault;

    if (fault.depth == 0)
        return;
    lexer->fault.at = NULL;
    lexer->token = fault.found;
    lexer->depth = fault.depth;
    while (lexer->depth > 0) {
        if (lexer->token.kind == KG_PY_F_STRING || lexer->token.kind == KG_PY_T_STRING)
            kg_python_skip_fields(lexer);
        kg_python_next_token(lexer);
    }
    if (!lexer->fault.at || lexer->fault.problem != never_closed || lexer->fault.at > fault.at)
        lexer->fault = fault;
}
