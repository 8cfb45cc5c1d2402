#include "validators/formats/regex/private.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unictype.h>
#include <uniname.h>

enum {
    MAX_GROUP_DEPTH = 250, /* PCRE2's own */
    SHORT_RUN = 100,       /* characters that may be matched without passing a callout */
    LONGEST_NAME = 100,    /* of a Unicode character or category */
};

static const char meter[] = "(?C)", backreference_meter[] = "(?C1)";
static const char decimal[] = "0123456789", hexadecimal[] = "0123456789abcdefABCDEF";

/* What a quantifier can follow. */
struct atom {
    size_t start;  /* in the output */
    double length; /* at most how many characters it must match */
};

struct group {
    struct atom whole;
    bool verbose;
};

struct rewriter {
    const char *at, *end; /* of a copy that ends in a NUL */
    struct kg_buffer *out;
    struct atom last;
    struct group groups[MAX_GROUP_DEPTH + 1];
    size_t depth;
    bool ascii;
    const char *fault;
};

static bool is_one_of(char c, const char *set)
{
    return c && strchr(set, c);
}

static size_t span(const char *text, const char *set, size_t most)
{
    size_t length = 0;

    while (length < most && is_one_of(text[length], set))
        length++;
    return length;
}

static void copy(struct rewriter *rewriter, size_t length)
{
    size_t left = (size_t)(rewriter->end - rewriter->at);

    length = length < left ? length : left;
    kg_buffer_append(rewriter->out, rewriter->at, length);
    rewriter->at += length;
}

static size_t length_through(const struct rewriter *rewriter, char last)
{
    const char *found = memchr(rewriter->at, last, (size_t)(rewriter->end - rewriter->at));
    return (size_t)((found ? found + 1 : rewriter->end) - rewriter->at);
}

static void replace(struct rewriter *rewriter, size_t length, const char *with)
{
    kg_buffer_puts(rewriter->out, with);
    rewriter->at += length;
}

static void rewrite_code_point(struct rewriter *rewriter, size_t digits)
{
    if (span(rewriter->at + 2, hexadecimal, digits) < digits) {
        rewriter->fault = "an escape has too few hexadecimal digits";
        return;
    }
    kg_buffer_printf(rewriter->out, "\\x{%.*s}", (int)digits, rewriter->at + 2);
    rewriter->at += 2 + digits;
}

/* \N{EM DASH}, and \p{Letter}, which schemas use and PCRE2 knows only as \p{L}. */
static void rewrite_named(struct rewriter *rewriter)
{
    size_t length = length_through(rewriter, '}');
    char letter = rewriter->at[1], name[LONGEST_NAME] = "";

    if (length > 4 && length - 4 < sizeof name && rewriter->at[length - 1] == '}')
        memcpy(name, rewriter->at + 3, length - 4);
    if (letter == 'N') {
        ucs4_t c = unicode_name_character(name);
        if (c == UNINAME_INVALID)
            rewriter->fault = "a character name is unknown";
        kg_buffer_printf(rewriter->out, "\\x{%x}", c);
        rewriter->at += length;
        return;
    }
    const char *category = uc_general_category_name(uc_general_category_byname(name));
    if (!category) {
        copy(rewriter, length);
        return;
    }
    kg_buffer_printf(rewriter->out, "\\%c{%s}", letter, category);
    rewriter->at += length;
}

static void rewrite_escape(struct rewriter *rewriter, bool in_class)
{
    const char *at = rewriter->at;
    char letter = at[1];
    bool braced = letter && at[2] == '{';

    if (!in_class && is_one_of(letter, "123456789k"))
        kg_buffer_puts(rewriter->out, backreference_meter);
    if (is_one_of(letter, "EGKQXgo"))
        rewriter->fault = "an escape is not one of Python's";
    else if (letter == 'Z' || letter == 'v')
        replace(rewriter, 2, letter == 'Z' ? "\\z" : "\\x0b");
    else if (letter == 'x' && braced)
        copy(rewriter, length_through(rewriter, '}'));
    else if (is_one_of(letter, "xuU"))
        rewrite_code_point(rewriter, letter == 'x' ? 2 : letter == 'u' ? 4 : 8);
    else if (is_one_of(letter, "NpP") && braced)
        rewrite_named(rewriter);
    else if (letter == 'k')
        copy(rewriter, length_through(rewriter, '>'));
    else if (is_one_of(letter, decimal))
        copy(rewriter, 1 + span(at + 1, decimal, 3));
    else
        copy(rewriter, is_one_of(letter, "cpP") ? 3 : 2);
}

/* The length of the [:alpha:] at `at`, or 0. */
static size_t posix_class_length(const char *at)
{
    if (at[0] != '[' || at[1] != ':')
        return 0;
    size_t length = 2 + strspn(at + 2, "^abcdefghijklmnopqrstuvwxyz");
    return length > 2 && at[length] == ':' && at[length + 1] == ']' ? length + 2 : 0;
}

static void rewrite_class(struct rewriter *rewriter)
{
    copy(rewriter, rewriter->at[1] == '^' ? 2 : 1);
    for (const char *first = rewriter->at; rewriter->at < rewriter->end && !rewriter->fault;) {
        char c = *rewriter->at;
        size_t posix = posix_class_length(rewriter->at);
        if (c == ']' && rewriter->at > first)
            break;
        if (c == '\\') {
            rewrite_escape(rewriter, true);
            continue;
        }
        /* PCRE2 would take [.a.] and [=a=] for POSIX forms, and refuse them. */
        if (!posix && is_one_of(c, "[.:="))
            kg_buffer_putc(rewriter->out, '\\');
        copy(rewriter, posix ? posix : 1);
    }
    copy(rewriter, 1);
}

static void open_group(struct rewriter *rewriter, size_t length)
{
    if (rewriter->depth == MAX_GROUP_DEPTH) {
        rewriter->fault = "parentheses are too deeply nested";
        return;
    }
    bool verbose = rewriter->groups[rewriter->depth].verbose;
    rewriter->groups[++rewriter->depth] = (struct group){ { rewriter->out->length, 0 }, verbose };
    copy(rewriter, length);
}

/* (?i) or (?i: */
static void rewrite_flags(struct rewriter *rewriter)
{
    const char *flags = rewriter->at + 2, *end = flags + strspn(flags, "aimsux-");
    bool on = true;

    if (*end == ':')
        open_group(rewriter, 0);
    else if (*end != ')' || end == flags)
        rewriter->fault = "what follows (? is not one of Python's groups or flags";
    if (rewriter->fault)
        return;
    copy(rewriter, 2);
    for (; rewriter->at < end; rewriter->at++) {
        char flag = *rewriter->at;
        on &= flag != '-';
        if (flag == 'x')
            rewriter->groups[rewriter->depth].verbose = on;
        if (flag == 'a' && (*end == ':' || rewriter->depth > 0 || !on))
            rewriter->fault = "the ASCII flag is supported only for the whole pattern";
        rewriter->ascii |= flag == 'a';
        if (flag != 'a' && flag != 'u')
            kg_buffer_putc(rewriter->out, flag);
    }
    copy(rewriter, 1);
}

static void rewrite_parenthesis(struct rewriter *rewriter)
{
    const char *at = rewriter->at;

    if (at[1] == '*') {
        rewriter->fault = "a quantifier does not follow a repeatable item";
    } else if (at[1] != '?') {
        open_group(rewriter, 1);
    } else if (is_one_of(at[2], ":=!>")) {
        open_group(rewriter, 3);
    } else if (at[2] == '<' && is_one_of(at[3], "=!")) {
        open_group(rewriter, 4);
    } else if (at[2] == '<' || (at[2] == 'P' && at[3] == '<')) {
        open_group(rewriter, length_through(rewriter, '>'));
    } else if (at[2] == '(' && isalnum((uint8_t)at[3])) {
        open_group(rewriter, length_through(rewriter, ')'));
    } else if (at[2] == 'P' && at[3] == '=') {
        kg_buffer_puts(rewriter->out, backreference_meter);
        copy(rewriter, length_through(rewriter, ')'));
    } else {
        rewrite_flags(rewriter);
    }
}

struct quantifier {
    size_t length; /* 0 when there is none */
    double least, most;
};

static struct quantifier quantifier_at(const char *at)
{
    const double endless = 1e9;

    if (is_one_of(*at, "*+?"))
        return (struct quantifier){ 1, *at == '+', *at == '?' ? 1 : endless };
    if (*at != '{' || at[1] == '}')
        return (struct quantifier){ 0 };
    const char *comma = at + 1 + strspn(at + 1, decimal);
    const char *end = *comma == ',' ? comma + 1 + strspn(comma + 1, decimal) : comma;
    if (*end != '}')
        return (struct quantifier){ 0 };
    double least = strtod(at + 1, NULL);
    double most = end == comma ? least : end == comma + 1 ? endless : strtod(comma + 1, NULL);
    return (struct quantifier){ (size_t)(end + 1 - at), least, most };
}

static void meter_before(struct kg_buffer *out, size_t place)
{
    size_t moved = out->length - place, length = sizeof meter - 1;

    kg_buffer_puts(out, meter);
    memmove(out->data + place + length, out->data + place, moved);
    memcpy(out->data + place, meter, length);
}

/* A callout after a repeat sees each way it is tried, and how far it went. One before it is needed
 * where a long run can fail, or can be scanned again with no other callout between; elsewhere it
 * would only cost PCRE2 its shortcuts. */
static void rewrite_quantifier(struct rewriter *rewriter, struct quantifier quantifier)
{
    double required = quantifier.least * rewriter->last.length;

    if (required > SHORT_RUN || (quantifier.most > SHORT_RUN && rewriter->depth > 0))
        meter_before(rewriter->out, rewriter->last.start);
    rewriter->groups[rewriter->depth].whole.length += required;
    if (rewriter->at[0] == '{' && rewriter->at[1] == ',') {
        replace(rewriter, 1, "{0");
        quantifier.length--;
    }
    copy(rewriter, quantifier.length + is_one_of(rewriter->at[quantifier.length], "?+"));
    if (quantifier.least != quantifier.most)
        kg_buffer_puts(rewriter->out, meter);
    rewriter->last = (struct atom){ rewriter->out->length, 0 };
}

static void rewrite_atom(struct rewriter *rewriter)
{
    char c = *rewriter->at;

    rewriter->last = (struct atom){ rewriter->out->length, 1 };
    if (c == '\\') {
        rewrite_escape(rewriter, false);
    } else if (c == '[') {
        rewrite_class(rewriter);
    } else if (c == '(') {
        rewrite_parenthesis(rewriter);
    } else {
        if (c == ')' && rewriter->depth > 0)
            rewriter->last = rewriter->groups[rewriter->depth--].whole;
        /* Only an alternative that matched, and is not the last, leaves another way to try. */
        if (c == '|')
            kg_buffer_puts(rewriter->out, meter);
        copy(rewriter, 1);
    }
    while ((*rewriter->at & 0xc0) == 0x80)
        copy(rewriter, 1);
    rewriter->groups[rewriter->depth].whole.length += rewriter->last.length;
}

static void rewrite_next(struct rewriter *rewriter)
{
    const char *at = rewriter->at;
    bool verbose = rewriter->groups[rewriter->depth].verbose;
    struct quantifier quantifier = quantifier_at(at);

    if (verbose && *at == '#')
        copy(rewriter, length_through(rewriter, '\n'));
    else if (verbose && is_one_of(*at, " \t\n\r\f\v"))
        copy(rewriter, 1);
    else if (strncmp(at, "(?#", 3) == 0)
        copy(rewriter, length_through(rewriter, ')'));
    else if (quantifier.length)
        rewrite_quantifier(rewriter, quantifier);
    else
        rewrite_atom(rewriter);
}

enum kg_result kg_regex_rewrite(const char *pattern, size_t length, struct kg_buffer *out,
                                bool *ascii, struct kg_error *err)
{
    struct kg_arena arena = { 0 };
    const char *text = kg_arena_strndup(&arena, pattern, length);
    struct rewriter rewriter = { .at = text, .end = text + length, .out = out };

    kg_buffer_puts(out, "");
    while (rewriter.at < rewriter.end && !rewriter.fault)
        rewrite_next(&rewriter);
    kg_arena_free(&arena);
    *ascii = rewriter.ascii;
    return rewriter.fault ? kg_error_set(err, "%s", rewriter.fault) : KG_OK;
}
