/* Adjacent strings, and the fields of f-strings and t-strings. A field holds any code (PEP 701), so
 * the parser leads the lexer through these strings. */
#include "validators/formats/python/lexer.h"
#include "validators/formats/python/parser.h"

/* Python's own limit on fields within the formats of fields. */
enum { MAX_FIELDS = 3 };

static const char *parse_field(struct kg_python_parser *parser,
                               const struct kg_python_quoting *quoting, const char *brace,
                               int fields);

static void read_token_at(struct kg_python_parser *parser, const char *at)
{
    parser->lexer.token.end = at;
    advance(parser);
}

static void parse_conversion(struct kg_python_parser *parser)
{
    const char *letter = parser->lexer.token.end;

    advance(parser);
    if (here(parser) != letter || parser->lexer.token.end != letter + 1 || !strchr("sra", *letter))
        fail(parser, letter - 1, "'!' in a field must be followed by s, r or a");
    advance(parser);
}

/* From the colon to the token after the format. */
static void parse_format(struct kg_python_parser *parser, const struct kg_python_quoting *quoting,
                         int fields)
{
    const char *at = here(parser) + 1;

    while (*(at = kg_python_skip_text(&parser->lexer, quoting, at)) == '{')
        at = parse_field(parser, quoting, at, fields + 1);
    if (*at == quoting->quote)
        fail(parser, at, "the string ends within a field; is a '}' missing?");
    else
        read_token_at(parser, at);
}

/* Returns what follows the field; after a fault, the end of the text. */
static const char *parse_field(struct kg_python_parser *parser,
                               const struct kg_python_quoting *quoting, const char *brace,
                               int fields)
{
    size_t outer_depth = parser->field_depth;

    read_token_at(parser, brace);
    if (fields > MAX_FIELDS)
        fail(parser, brace, "fields are nested deeper than Python allows");
    parser->field_depth = parser->lexer.depth;
    advance(parser);
    kg_python_parse_value(parser);
    kg_python_parse_clauses(parser); /* Python 3.11 takes a generator without parentheses. */
    take(parser, KG_PY_EQUALS);
    if (peek(parser) == KG_PY_BANG)
        parse_conversion(parser);
    if (peek(parser) == KG_PY_COLON || peek(parser) == KG_PY_WALRUS)
        parse_format(parser, quoting, fields);
    if (peek(parser) != KG_PY_CLOSE_BRACE)
        kg_python_fail_expecting(&parser->lexer, "'}'");
    /* The rest of the string is not code, so it cannot show which bracket was left open. */
    parser->lexer.fault.depth = 0;
    parser->field_depth = outer_depth;
    return parser->lexer.token.end;
}

/* Extends the token to the end of its string. */
static void parse_fields(struct kg_python_parser *parser)
{
    struct kg_python_quoting quoting = kg_python_quoting_of(here(parser));
    const char *at = quoting.text;

    while (*(at = kg_python_skip_text(&parser->lexer, &quoting, at)) == '{' || *at == '}') {
        if (at[1] == *at) {
            at += 2;
        } else if (*at == '{') {
            at = parse_field(parser, &quoting, at, 1);
        } else {
            fail(parser, at, "this '}' closes no field; for a brace, write two");
            return;
        }
    }
    kg_python_close_string(&parser->lexer, &quoting, at);
}

/* Strings can be joined only if their values have one type. */
static enum kg_python_kind type_of(enum kg_python_kind kind)
{
    return kind == KG_PY_F_STRING ? KG_PY_STRING : kind;
}

struct kg_python_expression kg_python_parse_strings(struct kg_python_parser *parser)
{
    enum kg_python_kind type = type_of(peek(parser));
    bool is_text = type == KG_PY_STRING;

    for (; kg_python_is_string(peek(parser)); advance(parser)) {
        is_text &= peek(parser) == KG_PY_STRING;
        if (type_of(peek(parser)) != type)
            fail(parser, here(parser), "text, bytes and t-strings cannot be joined to each other");
        else if (peek(parser) == KG_PY_F_STRING || peek(parser) == KG_PY_T_STRING)
            parse_fields(parser);
    }
    return (struct kg_python_expression){ 0, is_text ? KG_PY_MEANS_STRING : KG_PY_MEANS_NOTHING };
}
