#include "validators/formats/json_schema/private.h"

enum state { UNREACHED, REACHED, OPEN, CLEARED };

struct walk {
    struct kg_arena arena;
    enum state *states;
    KG_VECTOR(const struct kg_subschema *) reached;
    struct kg_error *err;
};

static void reach(struct walk *walk, const struct kg_subschema *subschema)
{
    if (walk->states[subschema->number] != UNREACHED)
        return;
    walk->states[subschema->number] = REACHED;
    KG_PUSH(&walk->arena, &walk->reached, subschema);
}

static bool is_idle(const struct kg_subschema *subschema, const struct kg_schema_clause *clause)
{
    return (clause->keyword == KG_KEYWORD_THEN || clause->keyword == KG_KEYWORD_ELSE) &&
           !kg_subschema_clause(subschema, KG_KEYWORD_IF);
}

static bool clear(struct walk *walk, const struct kg_subschema *subschema, unsigned depth)
{
    if (walk->states[subschema->number] == CLEARED)
        return true;
    if (depth == KG_SCHEMA_MAX_DEPTH)
        return kg_subschema_fault(subschema, subschema->node, walk->err,
                                  "the schema is unusable: references nest more than %d deep",
                                  KG_SCHEMA_MAX_DEPTH);
    walk->states[subschema->number] = OPEN;
    for (size_t i = 0; i < subschema->count; i++) {
        const struct kg_schema_clause *clause = &subschema->clauses[i];
        bool in_place = clause->keyword >= KG_KEYWORD_REF && clause->keyword <= KG_KEYWORD_ELSE;

        for (size_t j = 0; j < clause->count && !is_idle(subschema, clause); j++) {
            const struct kg_subschema *inner = clause->subschemas[j];
            if (!in_place || clause->dynamic_anchor)
                reach(walk, inner);
            else if (walk->states[inner->number] == OPEN)
                return kg_subschema_fault(subschema, clause->value, walk->err,
                                          "the schema is unusable: its references form a cycle");
            else if (!clear(walk, inner, depth + 1))
                return false;
        }
    }
    walk->states[subschema->number] = CLEARED;
    return true;
}

bool kg_schema_is_free_of_cycles(const struct kg_schema *schema, struct kg_error *err)
{
    struct walk walk = { .err = err };
    bool is_free = true;

    walk.states = kg_arena_alloc(&walk.arena, schema->subschemas.count, sizeof *walk.states);
    reach(&walk, schema->subschemas.items[0]);
    for (size_t i = 0; is_free && i < walk.reached.count; i++)
        is_free = clear(&walk, walk.reached.items[i], 0);
    kg_arena_free(&walk.arena);
    return is_free;
}
