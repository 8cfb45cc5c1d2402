/* Operators and their operands. No tree is built, so precedence matters only where it makes a text
 * wrong, and chains of any length are read in loops. */
#include "validators/formats/python/parser.h"

/* Lambdas nest without brackets, in each other's defaults. Python's own stack ends before this. */
enum { MAX_LAMBDAS = 1000 };

enum { PLACE = KG_PY_ASSIGNABLE | KG_PY_DELETABLE | KG_PY_SINGLE };

static const struct kg_python_expression plain_value = { 0 };

static struct kg_python_expression parse_word(struct kg_python_parser *parser, unsigned traits)
{
    struct kg_python_expression word = { .traits = traits };
    struct kg_python_notes *notes = &parser->notes;

    if (parser->wants_meanings) {
        word.meaning = kg_python_meaning_of_word(&parser->lexer.token);
        if (traits && kg_python_notes_bindings(notes))
            KG_PUSH(notes->arena, &notes->targets, parser->lexer.token);
    }
    advance(parser);
    return word;
}

static struct kg_python_expression parse_atom(struct kg_python_parser *parser)
{
    if (peek(parser) == KG_PY_NAME)
        return parse_word(parser, PLACE | KG_PY_BARE_NAME);
    switch (peek(parser)) {
    case KG_PY_NUMBER:
    case KG_PY_CONSTANT:
    case KG_PY_ELLIPSIS:
        return parse_word(parser, 0);
    case KG_PY_STRING ... KG_PY_T_STRING:
        return kg_python_parse_strings(parser);
    case KG_PY_OPEN_PAREN:
        return kg_python_parse_parentheses(parser);
    case KG_PY_OPEN_SQUARE:
        return kg_python_parse_list(parser);
    case KG_PY_OPEN_BRACE:
        kg_python_parse_braces(parser);
        return plain_value;
    default:
        kg_python_fail_expecting(&parser->lexer, "an expression");
        return plain_value;
    }
}

/* An atom with its attributes, calls and subscripts. */
static struct kg_python_expression parse_primary(struct kg_python_parser *parser)
{
    size_t targets = parser->notes.targets.count;
    const char *last_name = here(parser);
    struct kg_python_expression primary = parse_atom(parser);

    for (;; parser->notes.targets.count = targets) {
        if (take(parser, KG_PY_DOT)) {
            last_name = here(parser);
            primary.traits = PLACE;
            primary.meaning =
                parser->wants_meanings
                    ? kg_python_meaning_of_attribute(primary.meaning, &parser->lexer.token)
                    : KG_PY_MEANS_NOTHING;
            expect(parser, KG_PY_NAME, "a name");
        } else if (peek(parser) == KG_PY_OPEN_PAREN) {
            primary.traits = 0;
            primary.meaning = kg_python_note_call(&parser->notes, primary.meaning, last_name);
            kg_python_parse_arguments(parser, true);
        } else if (peek(parser) == KG_PY_OPEN_SQUARE) {
            primary = (struct kg_python_expression){ .traits = PLACE };
            kg_python_parse_subscript(parser);
        } else {
            return primary;
        }
    }
}

struct kg_python_expression kg_python_parse_arithmetic(struct kg_python_parser *parser)
{
    for (bool has_operator = false;; has_operator = true) {
        while (take(parser, KG_PY_SIGN) || take(parser, KG_PY_TILDE))
            has_operator = true;
        has_operator |= take(parser, KG_PY_AWAIT);
        struct kg_python_expression operand = parse_primary(parser);
        if (!kg_python_is_arithmetic(peek(parser)))
            return has_operator ? plain_value : operand;
        advance(parser);
    }
}

static bool take_comparison(struct kg_python_parser *parser)
{
    if (take(parser, KG_PY_NOT))
        expect(parser, KG_PY_IN, "'in'");
    else if (take(parser, KG_PY_IS))
        take(parser, KG_PY_NOT);
    else
        return take(parser, KG_PY_COMPARISON) || take(parser, KG_PY_IN);
    return true;
}

static struct kg_python_expression parse_comparison(struct kg_python_parser *parser)
{
    struct kg_python_expression left = kg_python_parse_arithmetic(parser);

    for (;;) {
        bool is_equality = peek(parser) == KG_PY_COMPARISON && *here(parser) == '=';
        if (!take_comparison(parser))
            return left;
        struct kg_python_expression right = kg_python_parse_arithmetic(parser);
        left.traits = 0;
        left.meaning = is_equality ? kg_python_meaning_of_equality(left.meaning, right.meaning)
                                   : KG_PY_MEANS_NOTHING;
    }
}

struct kg_python_expression kg_python_parse_disjunction(struct kg_python_parser *parser)
{
    for (bool has_operator = false;; has_operator = true) {
        while (take(parser, KG_PY_NOT))
            has_operator = true;
        struct kg_python_expression operand = parse_comparison(parser);
        if (!take(parser, KG_PY_AND_OR))
            return has_operator ? plain_value : operand;
    }
}

/* From `lambda` to its colon. */
static void parse_lambda_head(struct kg_python_parser *parser)
{
    if (parser->field_depth > 0 && parser->field_depth == parser->lexer.depth)
        fail(parser, here(parser), "a lambda in an f-string needs parentheses");
    if (++parser->lambdas > MAX_LAMBDAS)
        fail(parser, here(parser), "lambdas are nested deeper than Python allows");
    advance(parser);
    kg_python_parse_parameters(parser, KG_PY_COLON);
    expect(parser, KG_PY_COLON, "',' or ':'");
    parser->lambdas--;
}

struct kg_python_expression kg_python_parse_expression(struct kg_python_parser *parser)
{
    for (bool has_operator = false;; has_operator = true) {
        if (peek(parser) == KG_PY_LAMBDA) {
            parse_lambda_head(parser);
            continue;
        }
        struct kg_python_expression operand = kg_python_parse_disjunction(parser);
        if (!take(parser, KG_PY_IF))
            return has_operator ? plain_value : operand;
        kg_python_parse_disjunction(parser);
        expect(parser, KG_PY_ELSE, "'else'");
    }
}

struct kg_python_expression kg_python_parse_named(struct kg_python_parser *parser)
{
    struct kg_python_expression left = kg_python_parse_expression(parser);

    if (!(left.traits & KG_PY_BARE_NAME) || !take(parser, KG_PY_WALRUS))
        return left;
    kg_python_parse_expression(parser);
    return (struct kg_python_expression){ .traits = KG_PY_NAMED };
}

/* What follows a star. */
static struct kg_python_expression parse_unpacked(struct kg_python_parser *parser)
{
    unsigned traits = kg_python_parse_arithmetic(parser).traits;

    return (struct kg_python_expression){ .traits = KG_PY_STARRED | (traits & KG_PY_ASSIGNABLE) };
}

struct kg_python_expression kg_python_parse_starred(struct kg_python_parser *parser)
{
    return take(parser, KG_PY_STAR) ? parse_unpacked(parser) : kg_python_parse_expression(parser);
}

struct kg_python_expression kg_python_parse_item(struct kg_python_parser *parser)
{
    return take(parser, KG_PY_STAR) ? parse_unpacked(parser) : kg_python_parse_named(parser);
}

struct kg_python_expression kg_python_parse_tuple(struct kg_python_parser *parser)
{
    struct kg_python_expression all = kg_python_parse_starred(parser);

    while (take(parser, KG_PY_COMMA)) {
        all = (struct kg_python_expression){ .traits = all.traits & KG_PY_ASSIGNABLE };
        if (!kg_python_starts_expression(peek(parser)))
            break;
        all.traits &= kg_python_parse_starred(parser).traits;
    }
    return all;
}

struct kg_python_expression kg_python_parse_value(struct kg_python_parser *parser)
{
    if (!take(parser, KG_PY_YIELD))
        return kg_python_parse_tuple(parser);
    if (take(parser, KG_PY_FROM))
        kg_python_parse_expression(parser);
    else if (kg_python_starts_expression(peek(parser)))
        kg_python_parse_tuple(parser);
    return plain_value;
}

void kg_python_require(struct kg_python_parser *parser, struct kg_python_expression target,
                       enum kg_python_trait trait, const char *start)
{
    if (target.traits & trait)
        return;
    fail(parser, start,
         trait == KG_PY_ASSIGNABLE  ? "this cannot be assigned to"
         : trait == KG_PY_DELETABLE ? "this cannot be deleted"
                                    : "only one name, attribute or subscript may stand here");
}

void kg_python_parse_target(struct kg_python_parser *parser, enum kg_python_trait trait)
{
    const char *start = here(parser);
    struct kg_python_expression target =
        take(parser, KG_PY_STAR) ? parse_unpacked(parser) : kg_python_parse_arithmetic(parser);

    kg_python_require(parser, target, trait, start);
}

void kg_python_parse_targets(struct kg_python_parser *parser, enum kg_python_trait trait)
{
    do
        kg_python_parse_target(parser, trait);
    while (take(parser, KG_PY_COMMA) && kg_python_starts_expression(peek(parser)));
}
