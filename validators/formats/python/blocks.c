/* Compound statements and their indented blocks. Each function is given the indent of the line that
 * its statement starts on. */
#include "validators/formats/python/parser.h"

/* Python's own limit. It also bounds the recursion here. */
enum { MAX_BLOCKS = 99 };

/* The best of a definition's decorators. */
enum decoration { NO_JIT, FOREIGN_JIT, NKI_JIT };

typedef void parse_member(struct kg_python_parser *parser, struct kg_python_indent indent);

static parse_member parse_statement;

static const char mixed_indent[] = "this indent mixes tabs and spaces unlike the lines above";

/* Whether a line has begun at exactly this indent. */
static bool is_at(struct kg_python_parser *parser, struct kg_python_indent indent)
{
    if (parser->lexer.indent.width != indent.width || peek(parser) == KG_PY_END)
        return false;
    if (parser->lexer.indent.width_with_narrow_tabs == indent.width_with_narrow_tabs)
        return true;
    fail(parser, here(parser), mixed_indent);
    return false;
}

/* Takes the keyword of a further clause of the statement at this indent. */
static bool take_clause(struct kg_python_parser *parser, struct kg_python_indent indent,
                        enum kg_python_kind keyword)
{
    return is_at(parser, indent) && take(parser, keyword);
}

static void parse_members(struct kg_python_parser *parser, struct kg_python_indent indent,
                          parse_member *parse)
{
    while (is_at(parser, indent))
        parse(parser, indent);
    if (parser->lexer.indent.width > indent.width)
        fail(parser, here(parser), "unexpected indent");
}

/* From the end of a header's line to the end of its block. */
static void parse_block(struct kg_python_parser *parser, struct kg_python_indent outer,
                        parse_member *parse)
{
    const char *header_end = here(parser);

    expect_line_end(parser);
    struct kg_python_indent inner = parser->lexer.indent;
    if (inner.width <= outer.width)
        fail(parser, header_end, "expected an indented block after this line");
    else if (inner.width_with_narrow_tabs <= outer.width_with_narrow_tabs)
        fail(parser, here(parser), mixed_indent);
    else if (parser->blocks == MAX_BLOCKS)
        fail(parser, here(parser), "blocks are nested deeper than Python allows");
    parser->blocks++;
    parse_members(parser, inner, parse);
    parser->blocks--;
    if (parser->lexer.indent.width > outer.width)
        fail(parser, here(parser), "this indent matches no open block");
}

/* A header's colon, and the statements after it or below it. */
static void parse_body(struct kg_python_parser *parser, struct kg_python_indent indent)
{
    expect(parser, KG_PY_COLON, "':'");
    if (peek(parser) == KG_PY_NEWLINE)
        parse_block(parser, indent, parse_statement);
    else
        kg_python_parse_simple_statements(parser);
}

/* A body in another scope. It runs no sooner than the statement that it belongs to. */
static void parse_body_in(struct kg_python_parser *parser, struct kg_python_indent indent,
                          struct kg_python_scope inner)
{
    struct kg_python_scope outer = parser->notes.scope;

    inner.reach = inner.reach > outer.reach ? inner.reach : outer.reach;
    parser->notes.scope = inner;
    parse_body(parser, indent);
    parser->notes.scope = outer;
}

static void parse_else(struct kg_python_parser *parser, struct kg_python_indent indent)
{
    if (take_clause(parser, indent, KG_PY_ELSE))
        parse_body(parser, indent);
}

static void parse_if(struct kg_python_parser *parser, struct kg_python_indent indent)
{
    advance(parser);
    do {
        struct kg_python_scope branch = parser->notes.scope;
        if (kg_python_parse_named(parser).meaning == KG_PY_MEANS_NEVER_TRUE)
            branch.reach = KG_PYTHON_DEAD;
        parse_body_in(parser, indent, branch);
    } while (take_clause(parser, indent, KG_PY_ELIF));
    parse_else(parser, indent);
}

static void parse_loop(struct kg_python_parser *parser, struct kg_python_indent indent)
{
    struct kg_python_scope loop = parser->notes.scope;

    loop.in_loop = true;
    if (take(parser, KG_PY_WHILE)) {
        kg_python_parse_named(parser);
    } else {
        advance(parser);
        kg_python_parse_targets(parser, KG_PY_ASSIGNABLE);
        expect(parser, KG_PY_IN, "'in'");
        kg_python_parse_tuple(parser);
    }
    parse_body_in(parser, indent, loop);
    parse_else(parser, indent);
}

/* What an `except` catches. Since Python 3.14, several types need parentheses only before `as`. */
static void parse_caught(struct kg_python_parser *parser)
{
    kg_python_parse_expression(parser);
    if (take(parser, KG_PY_AS)) {
        expect_name(parser);
        return;
    }
    while (has_next_item(parser, KG_PY_COLON))
        kg_python_parse_expression(parser);
}

static void parse_try(struct kg_python_parser *parser, struct kg_python_indent indent)
{
    const char *start = here(parser), *catch_all = NULL;
    bool has_plain = false, has_starred = false;

    advance(parser);
    parse_body(parser, indent);
    while (take_clause(parser, indent, KG_PY_EXCEPT)) {
        if (catch_all)
            kg_python_note_compile_error(&parser->notes, catch_all, "a bare 'except' is not last");
        bool is_starred = take(parser, KG_PY_STAR);
        *(is_starred ? &has_starred : &has_plain) = true;
        if (has_plain && has_starred)
            fail(parser, here(parser), "one 'try' cannot have both 'except' and 'except*'");
        if (is_starred || peek(parser) != KG_PY_COLON)
            parse_caught(parser);
        else
            catch_all = here(parser);
        parse_body(parser, indent);
    }
    if (has_plain || has_starred)
        parse_else(parser, indent);
    if (take_clause(parser, indent, KG_PY_FINALLY))
        parse_body(parser, indent);
    else if (!has_plain && !has_starred)
        fail(parser, start, "this 'try' has no 'except' or 'finally'");
}

/* Goes back to a token outside all brackets, to read its line in the other of two ways, and returns
 * the fault of the first way. Headers do not nest, so no token is read more than twice. */
static struct kg_python_fault go_back(struct kg_python_parser *parser, const char *token,
                                      struct kg_python_indent indent)
{
    struct kg_python_lexer *lexer = &parser->lexer;
    struct kg_python_fault first = lexer->fault;

    lexer->fault = (struct kg_python_fault){ 0 };
    lexer->indent = indent;
    lexer->token.end = token;
    advance(parser);
    return first;
}

/* When both ways fail, the one that came further is the one that the author meant. */
static void keep_further_fault(struct kg_python_parser *parser, struct kg_python_fault first)
{
    if (parser->lexer.fault.at && parser->lexer.fault.at < first.at)
        parser->lexer.fault = first;
}

static void parse_with_items(struct kg_python_parser *parser, bool are_enclosed)
{
    if (are_enclosed)
        advance(parser);
    do {
        kg_python_parse_expression(parser);
        if (take(parser, KG_PY_AS))
            kg_python_parse_target(parser, KG_PY_ASSIGNABLE);
    } while (has_next_item(parser, KG_PY_CLOSE_PAREN));
    if (are_enclosed)
        expect(parser, KG_PY_CLOSE_PAREN, "',' or ')'");
    if (peek(parser) != KG_PY_COLON)
        kg_python_fail_expecting(&parser->lexer, "':'");
}

/* A parenthesis after `with` may enclose all the items, or only begin the first. */
static void parse_with(struct kg_python_parser *parser, struct kg_python_indent indent)
{
    advance(parser);
    struct kg_python_token first = parser->lexer.token;
    parse_with_items(parser, first.kind == KG_PY_OPEN_PAREN);
    if (first.kind == KG_PY_OPEN_PAREN && parser->lexer.fault.at) {
        struct kg_python_fault as_enclosed = go_back(parser, first.start, indent);
        parse_with_items(parser, false);
        keep_further_fault(parser, as_enclosed);
    }
    parse_body(parser, indent);
}

static void parse_case(struct kg_python_parser *parser, struct kg_python_indent indent)
{
    if (!kg_python_spells(&parser->lexer.token, "case"))
        kg_python_fail_expecting(&parser->lexer, "'case'");
    advance(parser);
    kg_python_parse_patterns(parser);
    if (take(parser, KG_PY_IF))
        kg_python_parse_named(parser);
    parse_body(parser, indent);
}

/* `match` is a keyword only where its line is a header, and elsewhere a name. */
static void parse_match(struct kg_python_parser *parser, struct kg_python_indent indent)
{
    const char *start = here(parser);

    advance(parser);
    if (kg_python_parse_item(parser).traits & KG_PY_STARRED && peek(parser) != KG_PY_COMMA)
        kg_python_fail_expecting(&parser->lexer, "','");
    while (has_next_item(parser, KG_PY_COLON))
        kg_python_parse_item(parser);
    expect(parser, KG_PY_COLON, "':'");
    if (peek(parser) == KG_PY_NEWLINE && !parser->lexer.fault.at) {
        parse_block(parser, indent, parse_case);
        return;
    }
    kg_python_fail_expecting(&parser->lexer, "the end of the line");
    struct kg_python_fault as_header = go_back(parser, start, indent);
    kg_python_parse_simple_statements(parser);
    keep_further_fault(parser, as_header);
}

/* Takes `def` or `class`, the name and its type parameters. */
static struct kg_python_token parse_defined_name(struct kg_python_parser *parser)
{
    advance(parser);
    struct kg_python_token name = expect_name(parser);
    kg_python_note_binding(&parser->notes, &name);
    kg_python_parse_type_parameters(parser);
    return name;
}

static void parse_def(struct kg_python_parser *parser, struct kg_python_indent indent,
                      enum kg_python_owner owner, enum decoration decoration)
{
    struct kg_python_notes *notes = &parser->notes;
    struct kg_python_token name = parse_defined_name(parser);

    if (decoration != NO_JIT && owner != KG_PY_OF_ASYNC_DEF)
        KG_PUSH(notes->arena, &notes->module->jit_functions,
                (struct kg_python_jit){ .name = kg_python_name(notes, &name),
                                        .nested = notes->scope.owner != KG_PY_OF_MODULE,
                                        .foreign = decoration == FOREIGN_JIT });
    expect(parser, KG_PY_OPEN_PAREN, "'('");
    kg_python_parse_parameters(parser, KG_PY_CLOSE_PAREN);
    expect(parser, KG_PY_CLOSE_PAREN, "',' or ')'");
    if (take(parser, KG_PY_ARROW))
        kg_python_parse_expression(parser);
    parse_body_in(parser, indent,
                  (struct kg_python_scope){ .reach = KG_PYTHON_IN_FUNCTION, .owner = owner });
}

static void parse_class(struct kg_python_parser *parser, struct kg_python_indent indent)
{
    parse_defined_name(parser);
    if (peek(parser) == KG_PY_OPEN_PAREN)
        kg_python_parse_arguments(parser, false);
    parse_body_in(parser, indent,
                  (struct kg_python_scope){ .reach = KG_PYTHON_IN_CLASS, .owner = KG_PY_OF_CLASS });
}

static enum decoration parse_decorators(struct kg_python_parser *parser,
                                        struct kg_python_indent indent)
{
    enum decoration best = NO_JIT;

    parser->wants_meanings = true;
    for (const char *start = here(parser); take(parser, KG_PY_AT); start = here(parser)) {
        enum kg_python_meaning meaning = kg_python_parse_named(parser).meaning;
        if (meaning == KG_PY_MEANS_NKI_JIT || meaning == KG_PY_MEANS_NKI_JIT_CALL)
            best = NKI_JIT;
        else if (meaning == KG_PY_MEANS_FOREIGN_JIT || meaning == KG_PY_MEANS_FOREIGN_JIT_CALL)
            best = best == NO_JIT ? FOREIGN_JIT : best;
        expect_line_end(parser);
        if (!is_at(parser, indent))
            fail(parser, start, "no 'def' or 'class' follows this decorator at its indent");
    }
    parser->wants_meanings = parser->notes.everything;
    return best;
}

static void parse_definition(struct kg_python_parser *parser, struct kg_python_indent indent)
{
    enum decoration decoration = parse_decorators(parser, indent);
    bool is_async = take(parser, KG_PY_ASYNC);

    if (peek(parser) == KG_PY_DEF)
        parse_def(parser, indent, is_async ? KG_PY_OF_ASYNC_DEF : KG_PY_OF_DEF, decoration);
    else if (peek(parser) == KG_PY_CLASS && !is_async)
        parse_class(parser, indent);
    else
        kg_python_fail_expecting(&parser->lexer, is_async ? "'def'" : "'def' or 'class'");
}

static void parse_async(struct kg_python_parser *parser, struct kg_python_indent indent)
{
    struct kg_python_token async = parser->lexer.token;

    advance(parser);
    if (peek(parser) == KG_PY_DEF) {
        parse_def(parser, indent, KG_PY_OF_ASYNC_DEF, NO_JIT);
        return;
    }
    kg_python_note_statement(&parser->notes, &async);
    if (peek(parser) == KG_PY_WITH)
        parse_with(parser, indent);
    else if (peek(parser) == KG_PY_FOR)
        parse_loop(parser, indent);
    else
        kg_python_fail_expecting(&parser->lexer, "'def', 'for' or 'with'");
}

static void parse_statement(struct kg_python_parser *parser, struct kg_python_indent indent)
{
    static parse_member *const compound[KG_PY_KINDS] = {
        [KG_PY_IF] = parse_if,          [KG_PY_FOR] = parse_loop,
        [KG_PY_WHILE] = parse_loop,     [KG_PY_TRY] = parse_try,
        [KG_PY_WITH] = parse_with,      [KG_PY_AT] = parse_definition,
        [KG_PY_DEF] = parse_definition, [KG_PY_CLASS] = parse_definition,
        [KG_PY_ASYNC] = parse_async,
    };

    if (compound[peek(parser)])
        compound[peek(parser)](parser, indent);
    else if (kg_python_spells(&parser->lexer.token, "match"))
        parse_match(parser, indent);
    else
        kg_python_parse_simple_statements(parser);
}

void kg_python_parse_module(struct kg_python_parser *parser)
{
    kg_python_next_line(&parser->lexer);
    parse_members(parser, (struct kg_python_indent){ 0 }, parse_statement);
}
