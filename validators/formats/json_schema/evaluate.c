#include "validators/formats/json_schema/private.h"

#include <stdlib.h>

static bool run_clauses(const struct kg_visit *visit)
{
    bool valid = true;

    for (size_t i = 0; i < visit->subschema->count && kg_visit_goes_on(visit, valid); i++) {
        const struct kg_schema_clause *clause = &visit->subschema->clauses[i];
        const struct kg_keyword_evaluator *evaluator =
            &visit->validation->evaluators[clause->keyword];
        if (evaluator->types >> visit->type & 1)
            valid &= evaluator->holds(visit, clause);
    }
    return valid;
}

/* An unevaluated keyword sees what its own subschema evaluated, and not what the outer ones did. */
static bool run_clauses_with_own_marks(struct kg_visit *visit)
{
    bool *outer_marks = visit->evaluated;
    size_t size = visit->node->size;

    visit->evaluated = kg_memory_alloc(size + 1, sizeof *visit->evaluated);
    bool valid = run_clauses(visit);
    for (size_t i = 0; outer_marks && i < size; i++)
        outer_marks[i] |= visit->evaluated[i];
    free(visit->evaluated);
    visit->evaluated = outer_marks;
    return valid;
}

bool kg_schema_apply(struct kg_visit *visit)
{
    const struct kg_subschema *subschema = visit->subschema;

    visit->type = kg_node_type(visit->node);
    bool asks = (visit->type == KG_LIST && subschema->clause_of[KG_KEYWORD_UNEVALUATED_ITEMS]) ||
                (visit->type == KG_MAP && subschema->clause_of[KG_KEYWORD_UNEVALUATED_PROPERTIES]);
    size_t marks = asks || visit->evaluated ? visit->node->size : 0;

    if (visit->depth == KG_SCHEMA_MAX_DEPTH)
        return kg_visit_give_up(visit, subschema->node, "its references nest too deeply");
    if (!kg_visit_count_steps(visit, KG_VISIT_STEPS * (1 + subschema->count) + marks))
        return false;
    if (subschema->is_false)
        return KG_VISIT_FAIL(visit, NULL, "the schema allows nothing here, found @",
                             { visit->node }, .keyword = "false");
    return asks ? run_clauses_with_own_marks(visit) : run_clauses(visit);
}

bool kg_schema_evaluate(const struct kg_visit *outer, struct kg_visit *visit)
{
    visit->validation = outer->validation;
    visit->outer = outer;
    visit->depth = outer->depth + 1;
    visit->is_quiet |= outer->is_quiet;
    return kg_schema_apply(visit);
}
