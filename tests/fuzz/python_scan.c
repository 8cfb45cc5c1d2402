/* The quick scan for jit functions must agree with the full one, whatever the line ends. */
#include <string.h>

#include "tests/fuzz/target.h"
#include "validators/formats/python/scan.h"

/* The syntax error, or each jit function. */
static const char *outcome_of(struct bytes source, enum kg_python_detail detail, bool *taken,
                              struct kg_arena *arena)
{
    const char *text = kg_arena_strndup(arena, source.data, source.size);
    struct kg_buffer outcome = { 0 };
    struct kg_python_module module;
    struct kg_error err;

    *taken = kg_python_scan(text, source.size, detail, arena, &module, &err) == KG_OK;
    if (!*taken) {
        REQUIRE(err.line > 0);
        return kg_arena_printf(arena, "%u:%u: %s", err.line, err.column, err.message);
    }
    kg_buffer_puts(&outcome, "jit:");
    for (size_t i = 0; i < module.jit_functions.count; i++) {
        const struct kg_python_jit *jit = &module.jit_functions.items[i];
        kg_buffer_printf(&outcome, " %s %d %d", jit->name, jit->nested, jit->foreign);
    }
    return kg_buffer_finish(&outcome, arena);
}

static struct bytes with_crlf(struct bytes source, struct kg_arena *arena)
{
    char *copy = kg_arena_alloc(arena, source.size, 2);
    size_t size = 0;

    for (size_t i = 0; i < source.size; i++) {
        if (source.data[i] == '\n' && (i == 0 || source.data[i - 1] != '\r'))
            copy[size++] = '\r';
        copy[size++] = source.data[i];
    }
    return (struct bytes){ copy, size };
}

bool fuzz(struct bytes input, struct kg_arena *arena)
{
    bool taken;

    const char *full = outcome_of(input, KG_PYTHON_EVERYTHING, &taken, arena);
    const char *quick = outcome_of(with_crlf(input, arena), KG_PYTHON_JIT_ONLY, &taken, arena);
    REQUIRE(strcmp(full, quick) == 0);
    return taken;
}
