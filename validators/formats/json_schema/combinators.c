#include "validators/formats/json_schema/private.h"

#include <stdlib.h>

/* For a subschema whose failure is this visit's too. */
static bool apply(const struct kg_visit *visit, const struct kg_subschema *subschema)
{
    struct kg_visit inner = { .subschema = subschema,
                              .node = visit->node,
                              .evaluated = visit->evaluated };
    return kg_schema_evaluate(visit, &inner);
}

/* What the branch evaluated counts only if it holds. */
static bool try_branch(const struct kg_visit *visit, const struct kg_subschema *subschema,
                       bool is_quiet)
{
    size_t size = visit->evaluated ? visit->node->size : 0;
    bool *evaluated = size ? kg_memory_alloc(size, sizeof *evaluated) : NULL;
    struct kg_visit inner = {
        .subschema = subschema, .node = visit->node, .is_quiet = is_quiet, .evaluated = evaluated
    };
    bool valid = kg_schema_evaluate(visit, &inner);

    for (size_t i = 0; valid && i < size; i++)
        visit->evaluated[i] |= evaluated[i];
    free(evaluated);
    return valid;
}

bool kg_combine_ref(const struct kg_visit *visit, const struct kg_schema_clause *clause)
{
    return apply(visit, clause->subschemas[0]);
}

bool kg_combine_dynamic_ref(const struct kg_visit *visit, const struct kg_schema_clause *clause)
{
    const struct kg_subschema *target = clause->subschemas[0];
    const struct kg_schema_resource *resource = NULL;

    if (!kg_visit_count_steps(visit, visit->depth))
        return false;
    /* The outermost resource that has the anchor wins. */
    for (const struct kg_visit *outer = visit; outer && clause->dynamic_anchor;
         outer = outer->outer) {
        if (outer->subschema->resource == resource)
            continue;
        resource = outer->subschema->resource;
        const struct kg_schema_anchor *anchor =
            kg_map_get(&resource->anchors, clause->dynamic_anchor);
        if (anchor && anchor->compiled)
            target = anchor->compiled;
    }
    for (const struct kg_visit *outer = visit; outer && outer->node == visit->node;
         outer = outer->outer) {
        if (outer->subschema == target)
            return kg_visit_give_up(visit, clause->value, "its references form a cycle");
    }
    return apply(visit, target);
}

bool kg_combine_dependent_schemas(const struct kg_visit *visit,
                                  const struct kg_schema_clause *clause)
{
    bool valid = true;

    for (size_t i = 0; i < clause->count && kg_visit_goes_on(visit, valid); i++) {
        if (kg_assert_has_key(visit, &clause->value->members[i].key))
            valid &= apply(visit, clause->subschemas[i]);
    }
    return valid;
}

bool kg_combine_all_of(const struct kg_visit *visit, const struct kg_schema_clause *clause)
{
    bool valid = true;

    for (size_t i = 0; i < clause->count && kg_visit_goes_on(visit, valid); i++)
        valid &= try_branch(visit, clause->subschemas[i], false);
    return valid;
}

/* Stops at `enough`, unless the other branches could still evaluate something. */
static size_t count_matches(const struct kg_visit *visit, const struct kg_schema_clause *clause,
                            size_t enough)
{
    size_t matches = 0;

    for (size_t i = 0; i < clause->count && (matches < enough || visit->evaluated) &&
                       kg_visit_goes_on(visit, true);
         i++)
        matches += try_branch(visit, clause->subschemas[i], true);
    return matches;
}

bool kg_combine_any_of(const struct kg_visit *visit, const struct kg_schema_clause *clause)
{
    return count_matches(visit, clause, 1) > 0 ||
           KG_VISIT_FAIL(visit, clause, "@ matches none of the alternatives @",
                         { visit->node, clause->value });
}

bool kg_combine_one_of(const struct kg_visit *visit, const struct kg_schema_clause *clause)
{
    size_t matches = count_matches(visit, clause, 2);
    const char *format = matches
                             ? "@ must match exactly one of the alternatives @, and matches several"
                             : "@ matches none of the alternatives @";

    return matches == 1 || KG_VISIT_FAIL(visit, clause, format, { visit->node, clause->value });
}

bool kg_combine_not(const struct kg_visit *visit, const struct kg_schema_clause *clause)
{
    struct kg_visit inner = { .subschema = clause->subschemas[0],
                              .node = visit->node,
                              .is_quiet = true };

    return !kg_schema_evaluate(visit, &inner) ||
           KG_VISIT_FAIL(visit, clause, "@ must not match @", { visit->node, clause->value });
}

bool kg_combine_if(const struct kg_visit *visit, const struct kg_schema_clause *clause)
{
    bool holds = try_branch(visit, clause->subschemas[0], true);
    const struct kg_schema_clause *branch =
        kg_subschema_clause(visit->subschema, holds ? KG_KEYWORD_THEN : KG_KEYWORD_ELSE);

    return !branch || apply(visit, branch->subschemas[0]);
}
