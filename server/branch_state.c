#include "server/branch_state.h"

#include <string.h>

#include "validators/report/html_text.h"

enum { NAME_BYTES = 80, SUITE_BYTES = 24, ERROR_BYTES = 80 };

const char *kg_state_name(enum kg_state state)
{
    static const char *const names[] = {
        [KG_STATE_NO_RUNS] = "no runs",
        [KG_STATE_PASSING] = "passing",
        [KG_STATE_ERROR] = "error",
        [KG_STATE_FAILING] = "failing",
    };

    return names[state];
}

static const char *after(const char *words, const char *name, struct kg_arena *arena)
{
    return name && *name
               ? kg_arena_printf(arena, "%s%s", words, kg_html_clip(arena, name, NAME_BYTES))
               : "";
}

const char *kg_cause_name(const struct kg_cause *cause, struct kg_arena *arena)
{
    return kg_arena_printf(arena, "%s%s", cause->checker, after(", ", cause->narrowing, arena));
}

/* Long paths differ at their ends. */
static const char *end_of(const char *suite, struct kg_arena *arena)
{
    size_t length = strlen(suite);
    const char *slash = length > SUITE_BYTES ? strchr(suite + length - SUITE_BYTES, '/') : NULL;

    return slash ? kg_arena_printf(arena, "…%s", slash) : suite;
}

const char *kg_cause_fault(const struct kg_cause *cause, struct kg_arena *arena)
{
    const char *where = after(" on ", cause->testbed, arena);

    if (cause->state == KG_STATE_ERROR)
        return kg_arena_printf(arena, "could not check%s: %s", where,
                               kg_html_clip(arena, cause->error ? cause->error : "", ERROR_BYTES));
    if (cause->state != KG_STATE_FAILING)
        return NULL;
    return kg_arena_printf(arena, "%s open error%s%s%s", kg_text_count(arena, cause->errors),
                           kg_text_plural(cause->errors), where,
                           after(cause->errors == 1 ? ", " : ", such as ", cause->rule, arena));
}

const char *kg_branch_state_reason(const struct kg_branch_state *current, struct kg_arena *arena)
{
    const struct kg_cause *worst = current->causes.items;
    size_t others = 0;

    if (current->state <= KG_STATE_PASSING)
        return NULL;
    for (size_t i = 1; i < current->causes.count; i++)
        others += worst[i].state > KG_STATE_PASSING;
    return kg_arena_printf(
        arena, "%s%s: %s%s", kg_cause_name(worst, arena),
        after(" in ", end_of(worst->suite, arena), arena), kg_cause_fault(worst, arena),
        others ? kg_arena_printf(arena, " (and %zu more check%s)", others, kg_text_plural(others))
               : "");
}
