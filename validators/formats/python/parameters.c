/* The parameters of functions and lambdas, and type parameters. */
#include "validators/formats/python/parser.h"

/* What the parameters so far have held. */
struct signature {
    const char *start;
    enum kg_python_kind end;
    bool has_name, has_default, has_slash, has_star, has_double_star;
    const char *bare_star; /* that no name has followed yet */
};

/* Returns whether an annotation follows the name. */
static bool take_name_and_colon(struct kg_python_parser *parser, const struct signature *signature)
{
    kg_python_note_listed_name(&parser->notes, signature->start, &parser->lexer.token,
                               "two parameters have one name");
    expect(parser, KG_PY_NAME, "a parameter");
    return signature->end != KG_PY_COLON && take(parser, KG_PY_COLON);
}

static void parse_plain_parameter(struct kg_python_parser *parser, struct signature *signature)
{
    const char *start = here(parser);

    if (take_name_and_colon(parser, signature))
        kg_python_parse_expression(parser);
    if (take(parser, KG_PY_EQUALS)) {
        kg_python_parse_expression(parser);
        signature->has_default = true;
    } else if (signature->has_default && !signature->has_star) {
        fail(parser, start, "a parameter without a default cannot follow one that has one");
    }
    signature->has_name = true;
    signature->bare_star = NULL;
}

static void parse_parameter(struct kg_python_parser *parser, struct signature *signature)
{
    const char *start = here(parser);

    if (signature->has_double_star) {
        fail(parser, start, "no parameter may follow the '**' parameter");
    } else if (take(parser, KG_PY_SLASH)) {
        if (!signature->has_name || signature->has_slash || signature->has_star)
            fail(parser, start, "'/' may stand once, after a parameter and before any '*'");
        signature->has_slash = true;
    } else if (take(parser, KG_PY_STAR)) {
        if (signature->has_star)
            fail(parser, start, "'*' may stand only once among the parameters");
        signature->has_star = true;
        if (peek(parser) != KG_PY_NAME)
            signature->bare_star = start;
        else if (take_name_and_colon(parser, signature))
            kg_python_parse_starred(parser);
    } else if (take(parser, KG_PY_DOUBLE_STAR)) {
        signature->has_double_star = true;
        if (take_name_and_colon(parser, signature))
            kg_python_parse_expression(parser);
    } else {
        parse_plain_parameter(parser, signature);
    }
}

void kg_python_parse_parameters(struct kg_python_parser *parser, enum kg_python_kind end)
{
    struct signature signature = { .start = here(parser), .end = end };

    if (peek(parser) == end)
        return;
    do
        parse_parameter(parser, &signature);
    while (has_next_item(parser, end));
    if (signature.bare_star)
        fail(parser, signature.bare_star, "a named parameter must follow a bare '*'");
}

static void parse_type_parameter(struct kg_python_parser *parser)
{
    bool is_tuple = take(parser, KG_PY_STAR);
    bool may_have_bound = !is_tuple && !take(parser, KG_PY_DOUBLE_STAR);

    expect(parser, KG_PY_NAME, "a type parameter");
    if (may_have_bound && take(parser, KG_PY_COLON))
        kg_python_parse_expression(parser);
    if (take(parser, KG_PY_EQUALS))
        (is_tuple ? kg_python_parse_starred : kg_python_parse_expression)(parser);
}

void kg_python_parse_type_parameters(struct kg_python_parser *parser)
{
    if (!take(parser, KG_PY_OPEN_SQUARE))
        return;
    do
        parse_type_parameter(parser);
    while (has_next_item(parser, KG_PY_CLOSE_SQUARE));
    expect(parser, KG_PY_CLOSE_SQUARE, "',' or ']'");
}
