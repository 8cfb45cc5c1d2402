#include "validators/formats/python/scan.h"

#include "validators/formats/python/parser.h"
#include "validators/formats/python/private.h"

/* Names and literals are not quoted: one may be a piece of a secret, which masking would miss. */
static const char *describe(const struct kg_python_token *token, struct kg_arena *arena)
{
    switch (token->kind) {
    case KG_PY_END:
        return "the end of the file";
    case KG_PY_NEWLINE:
        return "the end of the line";
    case KG_PY_NAME:
        return "a name";
    case KG_PY_NUMBER:
        return "a number";
    case KG_PY_STRING ... KG_PY_T_STRING:
        return "a string";
    default:
        return kg_arena_printf(arena, "'%.*s'", (int)(token->end - token->start), token->start);
    }
}

static enum kg_result explain(struct kg_python_parser *parser, struct kg_error *err)
{
    const struct kg_python_fault *fault = &parser->lexer.fault;

    kg_python_move_fault_to_open_bracket(&parser->lexer);
    struct kg_python_place place = kg_python_place_of(&parser->notes, fault->at);
    if (!fault->found.start)
        return kg_error_at(err, place.line, place.column, "%s", fault->problem);
    return kg_error_at(err, place.line, place.column, "expected %s; found %s", fault->problem,
                       describe(&fault->found, parser->notes.arena));
}

enum kg_result kg_python_scan(const char *text, size_t length, enum kg_python_detail detail,
                              struct kg_arena *arena, struct kg_python_module *module,
                              struct kg_error *err)
{
    *module = (struct kg_python_module){ 0 };
    if (kg_python_decode(&text, &length, arena, err) != KG_OK)
        return KG_FAILED;

    struct kg_python_parser parser = {
        .notes = { .module = module,
                   .arena = arena,
                   .everything = detail == KG_PYTHON_EVERYTHING,
                   .locator = kg_locator_start(text) },
        .wants_meanings = detail == KG_PYTHON_EVERYTHING,
        .lexer = { .token.end = text, .end = text + length },
    };
    kg_python_parse_module(&parser);
    kg_buffer_free(&parser.notes.name);
    if (!parser.lexer.fault.at)
        return KG_OK;
    *module = (struct kg_python_module){ 0 };
    return explain(&parser, err);
}
