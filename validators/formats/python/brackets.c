/* What stands between brackets: displays, comprehensions, subscripts and arguments. */
#include "validators/formats/python/parser.h"

enum { OF_EVERY_ITEM = KG_PY_ASSIGNABLE | KG_PY_DELETABLE };

/* What the arguments so far have held. */
struct arguments {
    const char *start;
    bool may_be_generator, has_keyword, has_double_star;
};

static bool starts_clause(const struct kg_python_parser *parser)
{
    return peek(parser) == KG_PY_FOR || peek(parser) == KG_PY_ASYNC;
}

bool kg_python_parse_clauses(struct kg_python_parser *parser)
{
    if (!starts_clause(parser))
        return false;
    do {
        take(parser, KG_PY_ASYNC);
        expect(parser, KG_PY_FOR, "'for'");
        kg_python_parse_targets(parser, KG_PY_ASSIGNABLE);
        expect(parser, KG_PY_IN, "'in'");
        do
            kg_python_parse_disjunction(parser);
        while (take(parser, KG_PY_IF));
    } while (starts_clause(parser));
    return true;
}

/* What follows the first item of a tuple, list or set, up to the closing bracket. */
static struct kg_python_expression parse_other_items(struct kg_python_parser *parser,
                                                     struct kg_python_expression first,
                                                     enum kg_python_kind closer)
{
    struct kg_python_expression all = { .traits = first.traits & OF_EVERY_ITEM };

    if (!(first.traits & KG_PY_STARRED) && kg_python_parse_clauses(parser))
        return (struct kg_python_expression){ 0 };
    while (has_next_item(parser, closer))
        all.traits &= kg_python_parse_item(parser).traits;
    return all;
}

struct kg_python_expression kg_python_parse_parentheses(struct kg_python_parser *parser)
{
    struct kg_python_expression inside = { .traits = OF_EVERY_ITEM };

    advance(parser);
    if (peek(parser) == KG_PY_YIELD) {
        inside = kg_python_parse_value(parser);
    } else if (peek(parser) != KG_PY_CLOSE_PAREN) {
        const char *start = here(parser);
        inside = kg_python_parse_item(parser);
        if (peek(parser) != KG_PY_CLOSE_PAREN)
            inside = parse_other_items(parser, inside, KG_PY_CLOSE_PAREN);
        else if (inside.traits & KG_PY_STARRED)
            fail(parser, start, "a starred expression in parentheses needs a comma after it");
    }
    expect(parser, KG_PY_CLOSE_PAREN, "',' or ')'");
    inside.traits &= OF_EVERY_ITEM | KG_PY_SINGLE;
    return inside;
}

struct kg_python_expression kg_python_parse_list(struct kg_python_parser *parser)
{
    struct kg_python_expression list = { .traits = OF_EVERY_ITEM };

    advance(parser);
    if (peek(parser) != KG_PY_CLOSE_SQUARE)
        list = parse_other_items(parser, kg_python_parse_item(parser), KG_PY_CLOSE_SQUARE);
    expect(parser, KG_PY_CLOSE_SQUARE, "',' or ']'");
    return list;
}

static void parse_other_entries(struct kg_python_parser *parser)
{
    while (has_next_item(parser, KG_PY_CLOSE_BRACE)) {
        if (take(parser, KG_PY_DOUBLE_STAR)) {
            kg_python_parse_arithmetic(parser);
        } else {
            kg_python_parse_expression(parser);
            expect(parser, KG_PY_COLON, "':'");
            kg_python_parse_expression(parser);
        }
    }
}

void kg_python_parse_braces(struct kg_python_parser *parser)
{
    advance(parser);
    if (take(parser, KG_PY_DOUBLE_STAR)) {
        kg_python_parse_arithmetic(parser);
        parse_other_entries(parser);
    } else if (peek(parser) != KG_PY_CLOSE_BRACE) {
        struct kg_python_expression first = kg_python_parse_item(parser);
        if (first.traits & (KG_PY_STARRED | KG_PY_NAMED) || !take(parser, KG_PY_COLON)) {
            parse_other_items(parser, first, KG_PY_CLOSE_BRACE);
        } else {
            kg_python_parse_expression(parser);
            if (!kg_python_parse_clauses(parser))
                parse_other_entries(parser);
        }
    }
    expect(parser, KG_PY_CLOSE_BRACE, "',' or '}'");
}

static void parse_slice(struct kg_python_parser *parser)
{
    if (take(parser, KG_PY_STAR)) {
        kg_python_parse_expression(parser);
        return;
    }
    if (peek(parser) != KG_PY_COLON && kg_python_parse_named(parser).traits & KG_PY_NAMED)
        return;
    for (int colons = 0; colons < 2 && take(parser, KG_PY_COLON); colons++) {
        if (kg_python_starts_expression(peek(parser)))
            kg_python_parse_expression(parser);
    }
}

void kg_python_parse_subscript(struct kg_python_parser *parser)
{
    advance(parser);
    do
        parse_slice(parser);
    while (has_next_item(parser, KG_PY_CLOSE_SQUARE));
    expect(parser, KG_PY_CLOSE_SQUARE, "',' or ']'");
}

static void parse_argument(struct kg_python_parser *parser, struct arguments *arguments)
{
    struct kg_python_token first = parser->lexer.token;

    if (take(parser, KG_PY_DOUBLE_STAR)) {
        arguments->has_keyword = arguments->has_double_star = true;
        kg_python_parse_expression(parser);
    } else if (take(parser, KG_PY_STAR)) {
        if (arguments->has_double_star)
            fail(parser, first.start, "a '*' argument cannot follow a '**' argument");
        kg_python_parse_expression(parser);
    } else if (kg_python_parse_named(parser).traits & KG_PY_BARE_NAME &&
               take(parser, KG_PY_EQUALS)) {
        arguments->has_keyword = true;
        kg_python_note_listed_name(&parser->notes, arguments->start, &first,
                                   "a keyword argument is given twice");
        kg_python_parse_expression(parser);
    } else if (kg_python_parse_clauses(parser)) {
        if (!arguments->may_be_generator || peek(parser) == KG_PY_COMMA)
            fail(parser, first.start, "this generator needs parentheses of its own");
    } else if (arguments->has_keyword &&
               (peek(parser) == KG_PY_COMMA || peek(parser) == KG_PY_CLOSE_PAREN)) {
        /* Before any other token, the fault is more likely a missing comma or bracket. */
        fail(parser, first.start, "a positional argument cannot follow a keyword argument");
    }
    arguments->may_be_generator = false;
}

void kg_python_parse_arguments(struct kg_python_parser *parser, bool may_be_generator)
{
    struct arguments arguments = { .start = here(parser), .may_be_generator = may_be_generator };

    advance(parser);
    if (peek(parser) != KG_PY_CLOSE_PAREN) {
        do
            parse_argument(parser, &arguments);
        while (has_next_item(parser, KG_PY_CLOSE_PAREN));
    }
    expect(parser, KG_PY_CLOSE_PAREN, "',' or ')'");
}
