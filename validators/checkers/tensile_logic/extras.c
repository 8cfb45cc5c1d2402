#include "validators/checkers/tensile_logic/extras.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "validators/checkers/tensile_logic/launch.h"
#include "validators/checkers/tensile_logic/value.h"

struct numbered {
    int64_t index;
    size_t position;
    uint32_t line;
};

struct kg_logic_extras {
    const struct kg_logic_document *document;
    struct kg_logic_tally *tally;
    struct kg_arena *arena;
    const struct kg_logic_isa *isa; /* of the file's architecture, or NULL */
    int64_t header_cus;             /* 0 where the folder's count is checked instead */
    KG_VECTOR(struct numbered) solutions;
};

struct kg_logic_extras *kg_logic_extras_begin(const struct kg_logic_tables *tables,
                                              const struct kg_logic_document *document,
                                              int64_t folder_cus, struct kg_logic_tally *tally,
                                              struct kg_arena *arena)
{
    struct kg_logic_extras extras = { .document = document,
                                      .tally = tally,
                                      .arena = arena,
                                      .isa = kg_logic_tables_isa(tables, document->architecture) };
    int64_t cus;

    if (folder_cus == 0 && kg_logic_value_integer(document->cu_count, &cus) && cus > 0)
        extras.header_cus = cus;
    return kg_arena_copy(arena, &extras, sizeof extras);
}

static void check_isa(struct kg_logic_extras *extras, const struct kg_logic_solution *solution)
{
    const struct kg_node *node = solution->values[KG_KEY_ISA];
    const struct kg_logic_isa *isa = extras->isa;
    int64_t version[KG_LOGIC_ISA_PARTS];

    if (!isa || !node ||
        (kg_logic_value_wholes(node, KG_LOGIC_ISA_PARTS, version) &&
         memcmp(version, isa->version, sizeof version) == 0))
        return;
    if (kg_logic_tally_count(extras->tally, KG_LOGIC_ISA_MISMATCH))
        kg_logic_tally_describe(
            extras->tally, solution,
            kg_logic_solution_fault(
                solution, KG_LOGIC_ISA_MISMATCH, KG_KEY_ISA, "%s in a file for %s",
                kg_logic_value_spell(extras->arena, isa->version, KG_LOGIC_ISA_PARTS), isa->name));
}

static void check_types(struct kg_logic_extras *extras, const struct kg_logic_solution *solution)
{
    for (size_t i = 0; i < solution->tables->typed_keys.count; i++) {
        const struct kg_logic_typed_key *key = &solution->tables->typed_keys.items[i];
        const struct kg_node *value = solution->values[key->slot];
        if (!value || kg_node_type(value) == key->type)
            continue;
        if (kg_logic_tally_count(extras->tally, KG_LOGIC_VALUE_TYPE))
            kg_logic_tally_describe(
                extras->tally, solution,
                kg_logic_solution_fault(solution, KG_LOGIC_VALUE_TYPE, key->slot, "%s, not %s",
                                        kg_node_type_name(&(struct kg_node){ .tag = key->type }),
                                        kg_node_type_name(value)));
        return;
    }
}

static void check_xcc(struct kg_logic_extras *extras, const struct kg_logic_solution *solution)
{
    if (kg_logic_launch_xcc_suits(solution, extras->header_cus) ||
        !kg_logic_tally_count(extras->tally, KG_LOGIC_XCC_HEADER))
        return;
    struct kg_logic_fault fault = kg_logic_launch_xcc(solution, extras->header_cus);
    fault.rule = KG_LOGIC_XCC_HEADER;
    kg_logic_tally_describe(extras->tally, solution, fault);
}

void kg_logic_extras_add(struct kg_logic_extras *extras, const struct kg_logic_solution *solution)
{
    KG_PUSH(
        extras->arena, &extras->solutions,
        (struct numbered){ kg_logic_solution_index(solution), solution->position, solution->line });
    check_isa(extras, solution);
    check_types(extras, solution);
    check_xcc(extras, solution);
}

static int by_index(const void *left, const void *right)
{
    const struct numbered *a = left, *b = right;
    return (a->index > b->index) - (a->index < b->index);
}

static int by_index_then_position(const void *left, const void *right)
{
    const struct numbered *a = left, *b = right;
    int order = by_index(a, b);
    return order ? order : (a->position > b->position) - (a->position < b->position);
}

static void check_duplicates(struct kg_logic_extras *extras)
{
    struct kg_logic_place *place = &extras->tally->rules[KG_LOGIC_DUPLICATE_INDEX];
    const struct numbered *first = NULL;

    for (size_t i = 1; i < extras->solutions.count; i++) {
        const struct numbered *solution = &extras->solutions.items[i];
        if (solution->index != solution[-1].index)
            continue;
        place->count++;
        if (!first || solution->position < first->position)
            first = solution;
    }
    if (!first)
        return;
    place->line = first->line;
    place->message = kg_arena_printf(
        extras->arena, "solution %" PRId64 ": the solution at line %u already has this index",
        first->index, first[-1].line);
}

static bool has_solution(const struct kg_logic_extras *extras, int64_t index)
{
    const struct numbered *sorted = extras->solutions.items, wanted = { .index = index };
    size_t count = extras->solutions.count;

    /* Solutions are nearly always numbered from 0 without gaps. */
    if ((uint64_t)index < count && sorted[index].index == index)
        return true;
    return count && bsearch(&wanted, sorted, count, sizeof wanted, by_index);
}

static void check_size_table(struct kg_logic_extras *extras)
{
    struct kg_logic_place *place = &extras->tally->rules[KG_LOGIC_DANGLING_INDEX];
    int64_t index;

    for (size_t i = 0; i < extras->document->size_targets.count; i++) {
        const struct kg_node *target = &extras->document->size_targets.items[i];
        if ((kg_number_int64(target, &index) && has_solution(extras, index)) || place->count++)
            continue;
        place->line = target->line;
        place->message = kg_arena_printf(
            extras->arena, "the size table points at solution %s; no solution has that index",
            kg_node_describe(extras->arena, target));
    }
}

void kg_logic_extras_end(struct kg_logic_extras *extras)
{
    KG_SORT(&extras->solutions, by_index_then_position);
    check_duplicates(extras);
    check_size_table(extras);
}
