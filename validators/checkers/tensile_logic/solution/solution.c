#include "validators/checkers/tensile_logic/solution/solution.h"

#include <inttypes.h>

#include "validators/checkers/tensile_logic/document/value.h"

int64_t kg_logic_solution_index(const struct kg_logic_solution *solution)
{
    int64_t index;
    return kg_logic_value_integer(solution->values[KG_KEY_INDEX], &index)
               ? index
               : (int64_t)solution->position;
}

const char *kg_logic_solution_subject(const struct kg_logic_solution *solution)
{
    const char *name = kg_node_string(solution->arena, solution->values[KG_KEY_NAME]);

    if (name && *name)
        return name;
    return kg_arena_printf(solution->arena, "%" PRId64, kg_logic_solution_index(solution));
}

const char *kg_logic_solution_quote(const struct kg_logic_solution *solution, size_t slot)
{
    const struct kg_node *value = solution->values[slot];
    const char *key = solution->tables->keys.names[slot].text;
    struct kg_arena *arena = solution->arena;
    const char *text = kg_node_describe(arena, value);

    if (!value)
        return kg_arena_printf(arena, "%s is absent", key);
    if (value == solution->tables->mapping_defaults[slot])
        return kg_arena_printf(arena, "%s is %s (by default)", key, text);
    if (solution->kernel && value == solution->kernel->values[slot])
        return kg_arena_printf(arena, "%s is %s (line %u of %s)", key, text, value->line,
                               solution->kernel->path);
    return kg_arena_printf(arena, "%s is %s (line %u)", key, text, value->line);
}

struct kg_logic_fault kg_logic_solution_fault(const struct kg_logic_solution *solution,
                                              enum kg_logic_rule rule, size_t slot,
                                              const char *expected, ...)
{
    struct kg_buffer message = { 0 };
    va_list arguments;

    kg_buffer_puts(&message, kg_logic_solution_quote(solution, slot));
    kg_buffer_puts(&message, "; expected ");
    va_start(arguments, expected);
    kg_buffer_vprintf(&message, expected, arguments);
    va_end(arguments);
    return (struct kg_logic_fault){ .rule = rule,
                                    .message = kg_buffer_finish(&message, solution->arena) };
}
