#include "validators/formats/python/statements.h"

static struct kg_python_place place_of(struct kg_python_notes *notes, const char *at)
{
    kg_locator_move(&notes->locator, (size_t)(at - notes->locator.text));
    return (struct kg_python_place){ notes->locator.line, notes->locator.column };
}

static const char *spell(struct kg_python_notes *notes, struct kg_python_span token)
{
    notes->name.length = 0;
    kg_python_append_name(&notes->name, token);
    return notes->name.data;
}

const char *kg_python_name(struct kg_python_notes *notes, struct kg_python_span token)
{
    return kg_arena_strdup(notes->arena, spell(notes, token));
}

void kg_python_note_binding(struct kg_python_notes *notes, struct kg_python_span name)
{
    if (kg_python_is_name(name) && kg_map_add(&notes->bound, notes->arena, spell(notes, name)))
        KG_PUSH(notes->arena, &notes->module->names, kg_python_name(notes, name));
}

static const char *take_dotted_name(struct kg_python_notes *notes, struct kg_python_span *rest)
{
    notes->name.length = 0;
    do {
        kg_buffer_puts(&notes->name, notes->name.length ? "." : "");
        kg_python_append_name(&notes->name, kg_python_take(rest));
    } while (kg_python_accept(rest, "."));
    return kg_arena_strdup(notes->arena, notes->name.data);
}

/* Binds the name after `as` if there is one, and otherwise the name given. */
static void bind_imported(struct kg_python_notes *notes, struct kg_python_span *rest,
                          struct kg_python_span name, enum kg_python_reach reach)
{
    if (kg_python_accept(rest, "as"))
        name = kg_python_take(rest);
    if (reach == KG_PYTHON_TOP_LEVEL)
        kg_python_note_binding(notes, name);
}

static void note_import(struct kg_python_notes *notes, struct kg_python_span rest,
                        struct kg_python_import import)
{
    do {
        struct kg_python_span ahead = rest, package = kg_python_take(&ahead);
        if (!kg_python_is_name(package))
            return;
        import.module = take_dotted_name(notes, &rest);
        KG_PUSH(notes->arena, &notes->module->imports, import);
        bind_imported(notes, &rest, package, import.reach);
    } while (kg_python_accept(&rest, ","));
}

static void note_from(struct kg_python_notes *notes, struct kg_python_span rest,
                      struct kg_python_import import)
{
    while (kg_python_accept(&rest, "."))
        import.level++;
    import.module = "";
    if (!kg_python_accept(&rest, "import")) {
        import.module = take_dotted_name(notes, &rest);
        kg_python_accept(&rest, "import");
    }
    rest = kg_python_unwrap(rest);
    do {
        struct kg_python_span name = kg_python_take(&rest);
        if (kg_python_is_name(name) || kg_python_is(name, "*"))
            KG_PUSH(notes->arena, &import.names, kg_python_name(notes, name));
        bind_imported(notes, &rest, name, import.reach);
    } while (kg_python_accept(&rest, ","));
    KG_PUSH(notes->arena, &notes->module->imports, import);
}

/* Binds the plain names in `a, (b, *c), d.e, f[0]`. */
static void bind_targets(struct kg_python_notes *notes, struct kg_python_span targets, int depth)
{
    for (bool more = depth <= KG_PYTHON_MAX_UNWRAPPED; more;) {
        struct kg_python_span target;
        more = kg_python_take_until(&targets, ",", &target);
        kg_python_accept(&target, "*");
        struct kg_python_span first = kg_python_take(&target);
        if (kg_python_is_empty(first) || !kg_python_is_empty(kg_python_take_token(&target)))
            continue;
        if (*first.start == '(' || *first.start == '[')
            bind_targets(notes, kg_python_inside(first), depth + 1);
        else
            kg_python_note_binding(notes, first);
    }
}

static void note_assignment(struct kg_python_notes *notes, struct kg_python_span rest)
{
    struct kg_python_span annotated, targets;

    while (kg_python_take_until(&rest, "=", &annotated)) {
        kg_python_take_until(&annotated, ":", &targets);
        bind_targets(notes, targets, 0);
    }
}

void kg_python_note_statements(struct kg_python_notes *notes, struct kg_python_span statements,
                               enum kg_python_reach reach)
{
    for (bool more = true; more;) {
        struct kg_python_span statement;
        more = kg_python_take_until(&statements, ";", &statement);
        struct kg_python_span rest = statement, first = kg_python_take_token(&rest);
        bool is_from = kg_python_is(first, "from");
        if (is_from || kg_python_is(first, "import")) {
            struct kg_python_import import = { .reach = reach,
                                               .place = place_of(notes, first.start) };
            (is_from ? note_from : note_import)(notes, rest, import);
        } else if (reach == KG_PYTHON_TOP_LEVEL) {
            note_assignment(notes, statement);
        }
    }
}

void kg_python_note_dynamic_import(struct kg_python_notes *notes, struct kg_python_span code)
{
    struct kg_python_span token;

    while (!notes->module->dynamic_import.line &&
           !kg_python_is_empty(token = kg_python_take_token(&code))) {
        if ((kg_python_is(token, "__import__") || kg_python_is(token, "import_module") ||
             kg_python_is(token, "exec")) &&
            kg_python_accept(&code, "("))
            notes->module->dynamic_import = place_of(notes, token.start);
    }
}
