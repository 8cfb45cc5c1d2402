/* What the files of the parser share. It descends through the grammar of Python's language
 * reference with one token in view, and builds no tree. Each `parse` function starts at the first
 * token of its construct and stops at the token after it. */
#ifndef KG_FORMATS_PYTHON_PARSER_H
#define KG_FORMATS_PYTHON_PARSER_H

#include "validators/formats/python/lexer.h"
#include "validators/formats/python/private.h"

struct kg_python_parser {
    struct kg_python_notes notes;
    bool wants_meanings;
    size_t blocks, lambdas; /* how many are open */
    size_t field_depth;     /* of brackets, in the innermost field of an f-string; else 0 */
    struct kg_python_lexer lexer;
};

/* An expression is read before the parser knows its use, so it tells what uses it is fit for. */
enum kg_python_trait {
    KG_PY_ASSIGNABLE = 1,
    KG_PY_DELETABLE = 2,
    KG_PY_SINGLE = 4,    /* a name, attribute or subscript: it may be annotated or augmented */
    KG_PY_BARE_NAME = 8, /* not in parentheses */
    KG_PY_STARRED = 16,  /* `*x` */
    KG_PY_NAMED = 32,    /* `x := y`, not in parentheses */
};

struct kg_python_expression {
    unsigned traits;
    enum kg_python_meaning meaning;
};

/* expressions.c. The names in brackets are the grammar's. */
struct kg_python_expression kg_python_parse_expression(struct kg_python_parser *parser);
/* An expression with no `if` or `lambda` outside brackets (disjunction). */
struct kg_python_expression kg_python_parse_disjunction(struct kg_python_parser *parser);
/* One that also has no comparison, `not`, `and` or `or` (bitwise_or). */
struct kg_python_expression kg_python_parse_arithmetic(struct kg_python_parser *parser);
/* An expression, or `name := expression` (named_expression). */
struct kg_python_expression kg_python_parse_named(struct kg_python_parser *parser);
/* An expression, or a starred one (star_expression). */
struct kg_python_expression kg_python_parse_starred(struct kg_python_parser *parser);
/* Any of the three (star_named_expression). */
struct kg_python_expression kg_python_parse_item(struct kg_python_parser *parser);
/* One starred or plain expression, or a tuple of them without parentheses (star_expressions). */
struct kg_python_expression kg_python_parse_tuple(struct kg_python_parser *parser);
/* That, or a `yield`. */
struct kg_python_expression kg_python_parse_value(struct kg_python_parser *parser);
/* What `as`, `for` or `del` binds or unbinds. It must have this trait. */
void kg_python_parse_target(struct kg_python_parser *parser, enum kg_python_trait trait);
void kg_python_parse_targets(struct kg_python_parser *parser, enum kg_python_trait trait);
/* Fails at `start` unless the target that began there has this trait. */
void kg_python_require(struct kg_python_parser *parser, struct kg_python_expression target,
                       enum kg_python_trait trait, const char *start);

/* brackets.c */
struct kg_python_expression kg_python_parse_parentheses(struct kg_python_parser *parser);
struct kg_python_expression kg_python_parse_list(struct kg_python_parser *parser);
void kg_python_parse_braces(struct kg_python_parser *parser);
void kg_python_parse_subscript(struct kg_python_parser *parser);
void kg_python_parse_arguments(struct kg_python_parser *parser, bool may_be_generator);
/* The `for` and `if` clauses of a comprehension. False if none is there. */
bool kg_python_parse_clauses(struct kg_python_parser *parser);

/* strings.c: adjacent strings, which Python joins. */
struct kg_python_expression kg_python_parse_strings(struct kg_python_parser *parser);

/* parameters.c. A def's parameters end at ")", and a lambda's at ":", which is not taken. */
void kg_python_parse_parameters(struct kg_python_parser *parser, enum kg_python_kind end);
/* Does nothing unless "[" is next. */
void kg_python_parse_type_parameters(struct kg_python_parser *parser);

/* patterns.c: what follows `case`, up to its guard or colon. */
void kg_python_parse_patterns(struct kg_python_parser *parser);

/* statements.c: simple statements, to the end of their line. */
void kg_python_parse_simple_statements(struct kg_python_parser *parser);

/* blocks.c */
void kg_python_parse_module(struct kg_python_parser *parser);

static inline enum kg_python_kind peek(const struct kg_python_parser *parser)
{
    return parser->lexer.token.kind;
}

static inline const char *here(const struct kg_python_parser *parser)
{
    return parser->lexer.token.start;
}

static inline void advance(struct kg_python_parser *parser)
{
    kg_python_next_token(&parser->lexer);
}

/* Takes the token if it is of this kind. */
static inline bool take(struct kg_python_parser *parser, enum kg_python_kind kind)
{
    if (peek(parser) != kind)
        return false;
    advance(parser);
    return true;
}

static inline void fail(struct kg_python_parser *parser, const char *at, const char *problem)
{
    kg_python_fail(&parser->lexer, at, problem);
}

static inline void expect(struct kg_python_parser *parser, enum kg_python_kind kind,
                          const char *expected)
{
    if (!take(parser, kind))
        kg_python_fail_expecting(&parser->lexer, expected);
}

static inline struct kg_python_token expect_name(struct kg_python_parser *parser)
{
    struct kg_python_token name = parser->lexer.token;

    expect(parser, KG_PY_NAME, "a name");
    return name;
}

static inline void expect_line_end(struct kg_python_parser *parser)
{
    if (peek(parser) == KG_PY_NEWLINE)
        kg_python_next_line(&parser->lexer);
    else
        kg_python_fail_expecting(&parser->lexer, "the end of the line");
}

/* Takes a comma, and tells whether another item follows it before the closing token. */
static inline bool has_next_item(struct kg_python_parser *parser, enum kg_python_kind closer)
{
    return take(parser, KG_PY_COMMA) && peek(parser) != closer;
}

#endif
