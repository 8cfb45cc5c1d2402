#include "validators/formats/python/lexer.h"

#include "validators/base/ascii.h"

/* Python's own limits. */
enum { MAX_INTEGER_DIGITS = 4300, MAX_CODE_POINT = 0x10ffff };

static char lower(char letter)
{
    return (char)(letter | 0x20);
}

static bool is_letter(char byte)
{
    return lower(byte) >= 'a' && lower(byte) <= 'z';
}

static bool is_digit(char byte, int base)
{
    if (byte >= '0' && byte <= '9')
        return byte - '0' < base;
    return base == 16 && lower(byte) >= 'a' && lower(byte) <= 'f';
}

/* Skips digits, each of which may follow one underscore. */
static const char *skip_digits(const char *at, int base)
{
    while (is_digit(*at, base) || (*at == '_' && is_digit(at[1], base)))
        at++;
    return at;
}

static const char *skip_fraction_and_exponent(const char *at)
{
    if (*at == '.')
        at = is_digit(at[1], 10) ? skip_digits(at + 1, 10) : at + 1;
    if (lower(*at) == 'e') {
        const char *digits = at + 1 + (at[1] == '+' || at[1] == '-');
        at = is_digit(*digits, 10) ? skip_digits(digits, 10) : at;
    }
    return at + (lower(*at) == 'j');
}

static const char *problem_of_integer(const char *start, const char *end)
{
    size_t digits = 0;

    /* Python misses the leading zero in `1 if 01else 2`. */
    if (*start == '0' && start + strspn(start, "0_") < end && *end != 'e')
        return "a decimal integer cannot start with 0; write 0o before an octal one";
    for (const char *at = start; at < end; at++)
        digits += *at != '_';
    return *start != '0' && digits > MAX_INTEGER_DIGITS
               ? "this integer has more digits than Python allows"
               : NULL;
}

/* Python lets a few keywords touch a number, as in `1if x else 2`. */
static bool may_follow_number(const char *at)
{
    static const char *const keywords[] = { "and", "else", "for", "if", "in", "is", "not", "or" };

    if (!is_digit(*at, 10) && *at != '_' && !is_letter(*at))
        return true;
    for (size_t i = 0; i < KG_COUNT(keywords); i++) {
        if (strncmp(at, keywords[i], strlen(keywords[i])) == 0)
            return true;
    }
    return false;
}

void kg_python_read_number(struct kg_python_lexer *lexer, const char *start)
{
    int letter = *start == '0' ? lower(start[1]) : '\0';
    int base = letter == 'x' ? 16 : letter == 'o' ? 8 : letter == 'b' ? 2 : 10;
    const char *digits = base == 10 ? start : start + 2, *problem = NULL;
    const char *whole_end = skip_digits(digits, base);
    const char *end = base == 10 ? skip_fraction_and_exponent(whole_end) : whole_end;

    if (end == digits || !may_follow_number(end))
        problem = "this is not a valid number";
    else if (base == 10 && end == whole_end)
        problem = problem_of_integer(start, end);
    if (problem)
        kg_python_fail(lexer, start, problem);
    else
        lexer->token = (struct kg_python_token){ KG_PY_NUMBER, start, end };
}

bool kg_python_is_prefix(const char *start, const char *end)
{
    if (end - start == 1)
        return strchr("rubft", lower(*start));
    return end - start == 2 && ((lower(start[0]) == 'r' && strchr("bft", lower(start[1]))) ||
                                (lower(start[1]) == 'r' && strchr("bft", lower(start[0]))));
}

struct kg_python_quoting kg_python_quoting_of(const char *start)
{
    struct kg_python_quoting quoting = { .start = start, .kind = KG_PY_STRING };
    const char *at = start;

    for (; *at != '"' && *at != '\''; at++) {
        char letter = lower(*at);
        if (letter == 'r')
            quoting.is_raw = true;
        else if (letter != 'u')
            quoting.kind = letter == 'b'   ? KG_PY_BYTES
                           : letter == 'f' ? KG_PY_F_STRING
                                           : KG_PY_T_STRING;
    }
    quoting.quote = *at;
    quoting.is_long = at[1] == *at && at[2] == *at;
    quoting.text = at + (quoting.is_long ? 3 : 1);
    return quoting;
}

static bool has_fields(const struct kg_python_quoting *quoting)
{
    return quoting->kind == KG_PY_F_STRING || quoting->kind == KG_PY_T_STRING;
}

/* Returns what follows so many hex digits, or NULL if they are not there or name no character. */
static const char *after_code_point(const char *at, int digits)
{
    uint32_t value = 0;

    for (; digits > 0; digits--, at++) {
        if (!is_digit(*at, 16))
            return NULL;
        value = value * 16 + (uint32_t)(*at <= '9' ? *at - '0' : lower(*at) - 'a' + 10);
    }
    return value <= MAX_CODE_POINT ? at : NULL;
}

/* Returns what follows "{NAME}", or NULL if that is not there. The name is not looked up, because
 * libunistring lacks thousands that Python knows, such as ESCAPE. */
static const char *after_character_name(const char *brace)
{
    const char *at = brace + 1;

    if (*brace != '{' || !is_letter(*at))
        return NULL;
    while (is_letter(*at) || is_digit(*at, 10) || *at == ' ' || *at == '-')
        at++;
    return *at == '}' ? at + 1 : NULL;
}

static const char *skip_escape(struct kg_python_lexer *lexer,
                               const struct kg_python_quoting *quoting, const char *backslash)
{
    const char *after = kg_python_skip_byte(backslash + 1), *problem = NULL;
    char letter = backslash[1];

    if (has_fields(quoting) && (letter == '{' || letter == '}'))
        return backslash + 1;
    if (quoting->is_raw || (quoting->kind == KG_PY_BYTES && letter != 'x'))
        return after;
    if (letter == 'x' || letter == 'u' || letter == 'U') {
        after = after_code_point(after, letter == 'x' ? 2 : letter == 'u' ? 4 : 8);
        problem = "this escape lacks the hex digits of a character; for a backslash, write two";
    } else if (letter == 'N') {
        after = after_character_name(after);
        problem = "this escape lacks the name of a character; for a backslash, write two";
    }
    if (after)
        return after;
    kg_python_fail(lexer, backslash, problem);
    return lexer->end;
}

const char *kg_python_skip_text(struct kg_python_lexer *lexer,
                                const struct kg_python_quoting *quoting, const char *at)
{
    char stops[sizeof "\\'{}\r\n"] = { '\\', quoting->quote }, *more = stops + 2;

    if (has_fields(quoting))
        more = mempcpy(more, "{}", 2);
    if (!quoting->is_long)
        more[0] = '\r', more[1] = '\n';
    for (;;) {
        at += strcspn(at, stops);
        if (*at == '\\')
            at = skip_escape(lexer, quoting, at);
        else if (*at == quoting->quote && quoting->is_long && (at[1] != *at || at[2] != *at))
            at++;
        else
            return at;
    }
}

void kg_python_close_string(struct kg_python_lexer *lexer, const struct kg_python_quoting *quoting,
                            const char *at)
{
    if (*at != quoting->quote)
        kg_python_fail(lexer, quoting->start, "this string is never closed");
    else if (quoting->kind == KG_PY_BYTES &&
             !kg_ascii_only(quoting->text, (size_t)(at - quoting->text)))
        kg_python_fail(lexer, quoting->start, "a bytes literal may hold only ASCII characters");
    else
        lexer->token = (struct kg_python_token){ quoting->kind, quoting->start,
                                                 at + (quoting->is_long ? 3 : 1) };
}

void kg_python_read_string(struct kg_python_lexer *lexer, const char *start)
{
    struct kg_python_quoting quoting = kg_python_quoting_of(start);

    if (has_fields(&quoting))
        lexer->token = (struct kg_python_token){ quoting.kind, start, quoting.text };
    else
        kg_python_close_string(lexer, &quoting, kg_python_skip_text(lexer, &quoting, quoting.text));
}

void kg_python_skip_fields(struct kg_python_lexer *lexer)
{
    struct kg_python_quoting quoting = kg_python_quoting_of(lexer->token.start);

    quoting.kind = KG_PY_STRING;
    kg_python_close_string(lexer, &quoting, kg_python_skip_text(lexer, &quoting, quoting.text));
}
