/* Simple statements: those that have no block. */
#include "validators/formats/python/parser.h"

/* Returns the name in the arena, or "" if imports are not noted. */
static const char *parse_module_name(struct kg_python_parser *parser)
{
    struct kg_python_notes *notes = &parser->notes;

    notes->name.length = 0;
    do {
        struct kg_python_token name = expect_name(parser);
        kg_buffer_puts(&notes->name, notes->name.length ? "." : "");
        kg_python_append_name(notes, &name);
    } while (take(parser, KG_PY_DOT));
    return notes->everything ? kg_arena_strdup(notes->arena, notes->name.data) : "";
}

/* Binds the name after `as` if there is one, and otherwise the name given. */
static void parse_alias(struct kg_python_parser *parser, struct kg_python_token name)
{
    if (take(parser, KG_PY_AS))
        name = expect_name(parser);
    kg_python_note_binding(&parser->notes, &name);
}

/* Takes `import` or `from`. */
static struct kg_python_import start_import(struct kg_python_parser *parser)
{
    struct kg_python_import import = { .module = "", .reach = parser->notes.scope.reach };

    if (parser->notes.everything)
        import.place = kg_python_place_of(&parser->notes, here(parser));
    advance(parser);
    return import;
}

static void note_import(struct kg_python_notes *notes, struct kg_python_import import)
{
    if (notes->everything)
        KG_PUSH(notes->arena, &notes->module->imports, import);
}

static void parse_import(struct kg_python_parser *parser)
{
    struct kg_python_import import = start_import(parser);

    do {
        struct kg_python_token package = parser->lexer.token;
        import.module = parse_module_name(parser);
        note_import(&parser->notes, import);
        parse_alias(parser, package);
    } while (take(parser, KG_PY_COMMA));
}

static void parse_imported_names(struct kg_python_parser *parser, struct kg_texts *names)
{
    struct kg_python_notes *notes = &parser->notes;
    bool is_enclosed = take(parser, KG_PY_OPEN_PAREN);

    do {
        struct kg_python_token name = expect_name(parser);
        if (notes->everything)
            KG_PUSH(notes->arena, names, kg_python_name(notes, &name));
        parse_alias(parser, name);
    } while (has_next_item(parser, KG_PY_CLOSE_PAREN));
    if (is_enclosed)
        expect(parser, KG_PY_CLOSE_PAREN, "',' or ')'");
}

static bool is_future(const struct kg_python_import *import)
{
    return import->level == 0 && strcmp(import->module, "__future__") == 0;
}

static bool follows_ordinary_import(const struct kg_python_module *module)
{
    size_t count = module->imports.count;
    return count > 0 && !is_future(&module->imports.items[count - 1]);
}

static void parse_from(struct kg_python_parser *parser)
{
    struct kg_python_notes *notes = &parser->notes;
    const char *start = here(parser);
    struct kg_python_import import = start_import(parser);

    for (; peek(parser) == KG_PY_DOT || peek(parser) == KG_PY_ELLIPSIS; advance(parser))
        import.level += peek(parser) == KG_PY_DOT ? 1 : 3;
    if (import.level == 0 || peek(parser) != KG_PY_IMPORT)
        import.module = parse_module_name(parser);
    expect(parser, KG_PY_IMPORT, "'import'");
    if (is_future(&import) && follows_ordinary_import(notes->module))
        kg_python_note_compile_error(notes, start, "'from __future__' follows another import");
    if (peek(parser) == KG_PY_STAR && notes->scope.owner != KG_PY_OF_MODULE)
        kg_python_note_compile_error(notes, start, "'import *' is inside a function or class");
    if (take(parser, KG_PY_STAR))
        KG_PUSH(notes->arena, &import.names, "*");
    else
        parse_imported_names(parser, &import.names);
    note_import(notes, import);
}

/* What follows `type`. */
static void parse_type_alias(struct kg_python_parser *parser)
{
    struct kg_python_token name = expect_name(parser);

    kg_python_note_binding(&parser->notes, &name);
    kg_python_parse_type_parameters(parser);
    expect(parser, KG_PY_EQUALS, "'='");
    kg_python_parse_expression(parser);
}

/* What follows the target and its colon. */
static void parse_annotation(struct kg_python_parser *parser)
{
    size_t targets = parser->notes.targets.count;

    kg_python_parse_expression(parser);
    if (take(parser, KG_PY_EQUALS)) {
        kg_python_note_targets(&parser->notes, targets);
        kg_python_parse_value(parser);
    }
}

static void parse_expression_or_assignment(struct kg_python_parser *parser)
{
    struct kg_python_token first = parser->lexer.token;
    const char *start = first.start;

    parser->notes.targets.count = 0;
    struct kg_python_expression left = kg_python_parse_value(parser);
    if (take(parser, KG_PY_COLON)) {
        kg_python_require(parser, left, KG_PY_SINGLE, start);
        parse_annotation(parser);
    } else if (take(parser, KG_PY_AUGMENTED)) {
        kg_python_require(parser, left, KG_PY_SINGLE, start);
        kg_python_parse_value(parser);
    } else if (peek(parser) == KG_PY_NAME && left.traits & KG_PY_BARE_NAME &&
               kg_python_spells(&first, "type")) {
        parse_type_alias(parser);
    } else {
        while (take(parser, KG_PY_EQUALS)) {
            kg_python_require(parser, left, KG_PY_ASSIGNABLE, start);
            kg_python_note_targets(&parser->notes, parser->notes.targets.count);
            start = here(parser);
            left = kg_python_parse_value(parser);
        }
    }
}

/* An expression, and a second one if the separator follows. */
static void parse_one_or_two(struct kg_python_parser *parser, enum kg_python_kind separator)
{
    kg_python_parse_expression(parser);
    if (take(parser, separator))
        kg_python_parse_expression(parser);
}

static void parse_simple_statement(struct kg_python_parser *parser)
{
    kg_python_note_statement(&parser->notes, &parser->lexer.token);
    if (kg_python_starts_expression(peek(parser)) || peek(parser) == KG_PY_YIELD) {
        parse_expression_or_assignment(parser);
    } else if (peek(parser) == KG_PY_IMPORT) {
        parse_import(parser);
    } else if (peek(parser) == KG_PY_FROM) {
        parse_from(parser);
    } else if (take(parser, KG_PY_RETURN)) {
        if (kg_python_starts_expression(peek(parser)))
            kg_python_parse_tuple(parser);
    } else if (take(parser, KG_PY_RAISE)) {
        if (kg_python_starts_expression(peek(parser)))
            parse_one_or_two(parser, KG_PY_FROM);
    } else if (take(parser, KG_PY_ASSERT)) {
        parse_one_or_two(parser, KG_PY_COMMA);
    } else if (take(parser, KG_PY_DEL)) {
        kg_python_parse_targets(parser, KG_PY_DELETABLE);
    } else if (take(parser, KG_PY_GLOBAL_NONLOCAL)) {
        do
            expect_name(parser);
        while (take(parser, KG_PY_COMMA));
    } else if (*here(parser) == '<' || *here(parser) == '=' || *here(parser) == '>') {
        fail(parser, here(parser), "no statement starts like this; is it a merge conflict?");
    } else if (!take(parser, KG_PY_PASS)) {
        expect(parser, KG_PY_BREAK_CONTINUE, "a statement");
    }
}

void kg_python_parse_simple_statements(struct kg_python_parser *parser)
{
    do
        parse_simple_statement(parser);
    while (take(parser, KG_PY_SEMICOLON) && peek(parser) != KG_PY_NEWLINE);
    expect_line_end(parser);
}
