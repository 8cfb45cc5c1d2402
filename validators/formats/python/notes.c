#include "validators/formats/python/private.h"

#include <stdlib.h>
#include <uninorm.h>

#include "validators/base/ascii.h"

enum kg_python_meaning kg_python_meaning_of_word(const struct kg_python_token *word)
{
    if (kg_python_spells(word, "jit"))
        return KG_PY_MEANS_NKI_JIT;
    if (kg_python_spells(word, "nki"))
        return KG_PY_MEANS_NKI;
    if (kg_python_spells(word, "typing"))
        return KG_PY_MEANS_TYPING;
    if (kg_python_spells(word, "__name__"))
        return KG_PY_MEANS_MODULE_NAME;
    if (kg_python_spells(word, "False") || kg_python_spells(word, "0") ||
        kg_python_spells(word, "TYPE_CHECKING"))
        return KG_PY_MEANS_NEVER_TRUE;
    if (kg_python_spells(word, "__import__") || kg_python_spells(word, "import_module") ||
        kg_python_spells(word, "exec"))
        return KG_PY_MEANS_IMPORTER;
    return KG_PY_MEANS_NOTHING;
}

enum kg_python_meaning kg_python_meaning_of_attribute(enum kg_python_meaning owner,
                                                      const struct kg_python_token *name)
{
    enum kg_python_meaning meaning = kg_python_meaning_of_word(name);

    switch (meaning) {
    case KG_PY_MEANS_NKI_JIT:
        return owner == KG_PY_MEANS_NKI ? meaning : KG_PY_MEANS_FOREIGN_JIT;
    case KG_PY_MEANS_NEVER_TRUE:
        return owner == KG_PY_MEANS_TYPING ? meaning : KG_PY_MEANS_NOTHING;
    case KG_PY_MEANS_NKI:
    case KG_PY_MEANS_IMPORTER:
        return meaning;
    default:
        return KG_PY_MEANS_NOTHING;
    }
}

enum kg_python_meaning kg_python_meaning_of_equality(enum kg_python_meaning left,
                                                     enum kg_python_meaning right)
{
    return (left == KG_PY_MEANS_MODULE_NAME && right == KG_PY_MEANS_STRING) ||
                   (left == KG_PY_MEANS_STRING && right == KG_PY_MEANS_MODULE_NAME)
               ? KG_PY_MEANS_NEVER_TRUE
               : KG_PY_MEANS_NOTHING;
}

enum kg_python_meaning kg_python_note_call(struct kg_python_notes *notes,
                                           enum kg_python_meaning callee, const char *at)
{
    if (callee == KG_PY_MEANS_IMPORTER && notes->everything &&
        notes->scope.reach != KG_PYTHON_DEAD && !notes->module->dynamic_import.line)
        notes->module->dynamic_import = kg_python_place_of(notes, at);
    return callee == KG_PY_MEANS_NKI_JIT       ? KG_PY_MEANS_NKI_JIT_CALL
           : callee == KG_PY_MEANS_FOREIGN_JIT ? KG_PY_MEANS_FOREIGN_JIT_CALL
                                               : KG_PY_MEANS_NOTHING;
}

struct kg_python_place kg_python_place_of(struct kg_python_notes *notes, const char *at)
{
    kg_locator_move(&notes->locator, (size_t)(at - notes->locator.text));
    return (struct kg_python_place){ notes->locator.line, notes->locator.column };
}

void kg_python_append_name(struct kg_python_notes *notes, const struct kg_python_token *name)
{
    size_t length = (size_t)(name->end - name->start);

    if (kg_ascii_only(name->start, length)) {
        kg_buffer_append(&notes->name, name->start, length);
        return;
    }
    uint8_t *normal =
        u8_normalize(UNINORM_NFKC, (const uint8_t *)name->start, length, NULL, &length);
    if (!normal)
        kg_memory_exhausted();
    kg_buffer_append(&notes->name, normal, length);
    free(normal);
}

static const char *spell(struct kg_python_notes *notes, const struct kg_python_token *name)
{
    notes->name.length = 0;
    kg_python_append_name(notes, name);
    return notes->name.data;
}

const char *kg_python_name(struct kg_python_notes *notes, const struct kg_python_token *name)
{
    return kg_arena_strdup(notes->arena, spell(notes, name));
}

void kg_python_note_binding(struct kg_python_notes *notes, const struct kg_python_token *name)
{
    if (kg_python_notes_bindings(notes) &&
        kg_map_add(&notes->bound, notes->arena, spell(notes, name)))
        KG_PUSH(notes->arena, &notes->module->names, kg_python_name(notes, name));
}

void kg_python_note_targets(struct kg_python_notes *notes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        kg_python_note_binding(notes, &notes->targets.items[i]);
    notes->targets.count = 0;
}

void kg_python_note_compile_error(struct kg_python_notes *notes, const char *at,
                                  const char *problem)
{
    if (!notes->everything || notes->module->compile_error)
        return;
    notes->module->compile_error = problem;
    notes->module->compile_error_line = kg_python_place_of(notes, at).line;
}

void kg_python_note_listed_name(struct kg_python_notes *notes, const char *list,
                                const struct kg_python_token *name, const char *problem)
{
    if (!notes->everything)
        return;
    spell(notes, name);
    kg_buffer_append(&notes->name, (const void *)&list, sizeof list);
    void **first = kg_map_slot(&notes->listed, notes->arena, notes->name.data, notes->name.length);
    /* The parser reads some headers twice, and then meets the same token again. */
    if (*first && *first != name->start)
        kg_python_note_compile_error(notes, name->start, problem);
    *first = (void *)name->start;
}

static const char *problem_of_keyword(struct kg_python_scope scope,
                                      const struct kg_python_token *keyword)
{
    switch (keyword->kind) {
    case KG_PY_RETURN:
    case KG_PY_YIELD:
        return scope.owner < KG_PY_OF_DEF ? "'return' or 'yield' is outside a function" : NULL;
    case KG_PY_ASYNC:
    case KG_PY_AWAIT:
        return scope.owner != KG_PY_OF_ASYNC_DEF ? "'async' or 'await' is outside an 'async def'"
                                                 : NULL;
    case KG_PY_BREAK_CONTINUE:
        return !scope.in_loop ? "'break' or 'continue' is outside a loop" : NULL;
    case KG_PY_GLOBAL_NONLOCAL:
        return scope.owner == KG_PY_OF_MODULE && kg_python_spells(keyword, "nonlocal")
                   ? "'nonlocal' is outside a function"
                   : NULL;
    default:
        return NULL;
    }
}

void kg_python_note_statement(struct kg_python_notes *notes, const struct kg_python_token *keyword)
{
    const char *problem = problem_of_keyword(notes->scope, keyword);

    if (problem)
        kg_python_note_compile_error(notes, keyword->start, problem);
}
