/* The patterns of a `match` statement. */
#include "validators/formats/python/parser.h"

/* A lone name before "=" is a keyword of a class pattern. */
enum shape { LONE_NAME, OTHER_PATTERN };

static enum shape parse_pattern(struct kg_python_parser *parser);

static bool is_wildcard(const struct kg_python_parser *parser)
{
    return kg_python_spells(&parser->lexer.token, "_");
}

static void parse_capture(struct kg_python_parser *parser)
{
    if (is_wildcard(parser))
        fail(parser, here(parser), "'_' cannot be bound here");
    expect_name(parser);
}

/* Returns whether the number is imaginary. */
static bool parse_number(struct kg_python_parser *parser)
{
    bool is_imaginary = peek(parser) == KG_PY_NUMBER && strchr("jJ", parser->lexer.token.end[-1]);

    expect(parser, KG_PY_NUMBER, "a pattern");
    return is_imaginary;
}

static void parse_literal(struct kg_python_parser *parser)
{
    const char *start = here(parser);

    if (kg_python_is_string(peek(parser))) {
        kg_python_parse_strings(parser);
    } else if (!take(parser, KG_PY_CONSTANT)) {
        if (*start == '-')
            take(parser, KG_PY_SIGN);
        bool starts_imaginary = parse_number(parser);
        if (take(parser, KG_PY_SIGN) && (starts_imaginary || !parse_number(parser)))
            fail(parser, start, "a sum in a pattern must be a real number and an imaginary one");
    }
}

static enum shape parse_dotted_name(struct kg_python_parser *parser)
{
    enum shape shape = LONE_NAME;

    for (advance(parser); take(parser, KG_PY_DOT); shape = OTHER_PATTERN)
        expect_name(parser);
    return shape;
}

/* Returns whether the item is starred. */
static bool parse_sequence_item(struct kg_python_parser *parser)
{
    bool is_starred = take(parser, KG_PY_STAR);

    if (is_starred)
        expect_name(parser);
    else
        parse_pattern(parser);
    return is_starred;
}

static void parse_sequence(struct kg_python_parser *parser, enum kg_python_kind closer)
{
    if (parse_sequence_item(parser) && closer != KG_PY_CLOSE_SQUARE && peek(parser) != KG_PY_COMMA)
        kg_python_fail_expecting(&parser->lexer, "','");
    while (has_next_item(parser, closer) && peek(parser) != KG_PY_IF)
        parse_sequence_item(parser);
}

static void parse_mapping(struct kg_python_parser *parser)
{
    do {
        const char *start = here(parser);
        if (take(parser, KG_PY_DOUBLE_STAR)) {
            parse_capture(parser);
            take(parser, KG_PY_COMMA);
            return;
        }
        if (peek(parser) != KG_PY_NAME)
            parse_literal(parser);
        else if (parse_dotted_name(parser) == LONE_NAME)
            fail(parser, start, "a key in a pattern must be a literal or a dotted name");
        expect(parser, KG_PY_COLON, "':'");
        parse_pattern(parser);
    } while (has_next_item(parser, KG_PY_CLOSE_BRACE));
}

static void parse_class_arguments(struct kg_python_parser *parser)
{
    bool has_keyword = false;

    do {
        const char *start = here(parser);
        if (parse_pattern(parser) == LONE_NAME && take(parser, KG_PY_EQUALS)) {
            parse_pattern(parser);
            has_keyword = true;
        } else if (has_keyword) {
            fail(parser, start, "a positional pattern cannot follow a keyword pattern");
        }
    } while (has_next_item(parser, KG_PY_CLOSE_PAREN));
}

static enum shape parse_named_pattern(struct kg_python_parser *parser)
{
    if (is_wildcard(parser)) {
        advance(parser);
        return LONE_NAME;
    }
    enum shape shape = parse_dotted_name(parser);
    if (!take(parser, KG_PY_OPEN_PAREN))
        return shape;
    if (peek(parser) != KG_PY_CLOSE_PAREN)
        parse_class_arguments(parser);
    expect(parser, KG_PY_CLOSE_PAREN, "',' or ')'");
    return OTHER_PATTERN;
}

static enum shape parse_alternative(struct kg_python_parser *parser)
{
    if (peek(parser) == KG_PY_NAME)
        return parse_named_pattern(parser);
    if (take(parser, KG_PY_OPEN_PAREN)) {
        if (peek(parser) != KG_PY_CLOSE_PAREN)
            parse_sequence(parser, KG_PY_CLOSE_PAREN);
        expect(parser, KG_PY_CLOSE_PAREN, "',' or ')'");
    } else if (take(parser, KG_PY_OPEN_SQUARE)) {
        if (peek(parser) != KG_PY_CLOSE_SQUARE)
            parse_sequence(parser, KG_PY_CLOSE_SQUARE);
        expect(parser, KG_PY_CLOSE_SQUARE, "',' or ']'");
    } else if (take(parser, KG_PY_OPEN_BRACE)) {
        if (peek(parser) != KG_PY_CLOSE_BRACE)
            parse_mapping(parser);
        expect(parser, KG_PY_CLOSE_BRACE, "',' or '}'");
    } else {
        parse_literal(parser);
    }
    return OTHER_PATTERN;
}

static enum shape parse_pattern(struct kg_python_parser *parser)
{
    enum shape shape = parse_alternative(parser);

    for (; take(parser, KG_PY_BAR); shape = OTHER_PATTERN)
        parse_alternative(parser);
    if (!take(parser, KG_PY_AS))
        return shape;
    parse_capture(parser);
    return OTHER_PATTERN;
}

void kg_python_parse_patterns(struct kg_python_parser *parser)
{
    parse_sequence(parser, KG_PY_COLON);
}
