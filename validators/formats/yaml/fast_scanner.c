#include "validators/formats/yaml/fast_scanner.h"

#include <string.h>
#include <unistr.h>

#include "validators/formats/yaml/scalar.h"

const uint8_t kg_scanner_starts[UINT8_MAX + 1] = {
    ['A' ... 'Z'] = KG_STARTS_NAME,  ['a' ... 'z'] = KG_STARTS_NAME, ['_'] = KG_STARTS_NAME,
    ['0' ... '9'] = KG_STARTS_OTHER, ['/'] = KG_STARTS_OTHER,        ['~'] = KG_STARTS_OTHER,
};

static bool starts_plain(const char *at)
{
    /* A dash or a dot that stands alone or three times over is a sign of YAML, so a word must
     * follow it. */
    at += *at == '-' || *at == '+';
    at += *at == '.';
    return kg_scanner_starts[(unsigned char)*at] || *at == '(' || *at == '$';
}

static bool is_printable(char byte)
{
    return byte >= ' ' && byte <= '~';
}

/* The start of the next line, or NULL if no line ends here. */
static const char *after_break(const char *at)
{
    at += *at == '\r';
    return *at == '\n' ? at + 1 : NULL;
}

static void enter_line(struct kg_scanner *scanner, const char *start)
{
    scanner->line++;
    scanner->line_start = start;
}

/* Stops at whatever libyaml would refuse, or take for a line break. */
static const char *comment_end(const struct kg_scanner *scanner, const char *at)
{
    for (;;) {
        ucs4_t c;
        while (is_printable(*at) || *at == '\t')
            at++;
        if (!(*at & 0x80))
            return at;
        int size = u8_mbtoucr(&c, (const uint8_t *)at, (size_t)(scanner->end - at));
        if (size < 0 || c < 0xa0 || c == 0x2028 || c == 0x2029 || c >= 0xfeff)
            return at;
        at += size;
    }
}

const char *kg_scanner_gap(struct kg_scanner *scanner, const char *at)
{
    for (;;) {
        at = kg_runs_spaces_end(at);
        bool is_comment = *at == '#' && (at == scanner->line_start || at[-1] == ' ');
        if (is_comment)
            at = comment_end(scanner, at);
        const char *next = after_break(at);
        if (!next)
            return is_comment && at != scanner->end ? NULL : at;
        enter_line(scanner, next);
        at = next;
    }
}

static const char *scan_quoted(const struct kg_scanner *scanner, const char *at,
                               struct kg_node *node)
{
    const char *end = at + 1;

    for (; *end != *at; end++) {
        if (!is_printable(*end) || (*end == '\\' && *at == '"'))
            return NULL;
    }
    *node = kg_scanner_node(scanner, at, (size_t)(end - at) - 1, KG_STRING);
    node->text++;
    /* A doubled quote is an escape, or a mistake. */
    return end[1] == *at ? NULL : end + 1;
}

static bool is_flow_sign(char byte)
{
    return byte == ',' || byte == ']' || byte == '}' || byte == '[' || byte == '{' || byte == '?';
}

/* Whether a plain scalar takes this byte. What is neither taken nor a proper end is left to the
 * caller, which expects no such thing and gives up. */
static bool continues_plain(const char *at, bool in_flow)
{
    if (*at == ':')
        at++;
    return *at != ' ' && is_printable(*at) && !(in_flow && is_flow_sign(*at));
}

/* The end of a plain scalar's part on this line, less trailing spaces. */
static const char *plain_end(const char *at, bool in_flow)
{
    for (;;) {
        at = kg_runs_word_end(at, in_flow);
        const char *next = *at == ' ' ? kg_runs_spaces_end(at) : at;
        if (!continues_plain(next, in_flow) || (*next == '#' && next > at))
            return at;
        at = next + 1;
    }
}

/* Where a plain scalar that ends its line goes on in the next, or NULL. If it goes on in another
 * way, the caller finds a token that it does not expect, and gives up. */
static const char *continuation(struct kg_scanner *scanner, const char *at, ptrdiff_t indent)
{
    const char *line = after_break(kg_runs_spaces_end(at));
    const char *word = line ? kg_runs_spaces_end(line) : NULL;

    if (!word || word - line <= indent || !starts_plain(word))
        return NULL;
    enter_line(scanner, line);
    return word;
}

static const char *fold(struct kg_scanner *scanner, const char *at, ptrdiff_t indent,
                        struct kg_node *node)
{
    struct kg_buffer text = { 0 };

    for (const char *word; (word = continuation(scanner, at, indent));) {
        if (!text.data)
            kg_buffer_append(&text, node->text, node->size);
        at = plain_end(word, indent == KG_IN_FLOW);
        kg_buffer_putc(&text, ' ');
        kg_buffer_append(&text, word, (size_t)(at - word));
    }
    if (text.data) {
        node->size = (uint32_t)text.length;
        node->text = kg_buffer_finish(&text, scanner->arena);
    }
    return at;
}

const char *kg_scanner_scalar(struct kg_scanner *scanner, const char *at, ptrdiff_t indent,
                              struct kg_node *node)
{
    if (*at == '\'' || *at == '"')
        return scan_quoted(scanner, at, node);
    if (!starts_plain(at))
        return NULL;
    const char *end = plain_end(at, indent == KG_IN_FLOW);
    *node = kg_scanner_node(scanner, at, (size_t)(end - at), KG_UNTYPED);
    if (*end <= ' ')
        end = fold(scanner, end, indent, node);
    if (kg_scanner_starts[(unsigned char)*at] == KG_STARTS_NAME)
        return end;
    return kg_yaml_scalar_fault(node->text, node->size, kg_node_type(node)) ? NULL : end;
}
