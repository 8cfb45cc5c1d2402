/* Where a subschema fails, the draft leaves open what counts as evaluated. These follow
 * python-jsonschema, so that the number of items is the same. */
#include "validators/formats/json_schema/private.h"

#include <math.h>

static bool apply(const struct kg_visit *visit, const struct kg_subschema *subschema, size_t index,
                  bool is_quiet)
{
    const struct kg_node *node = visit->node;
    struct kg_visit child = {
        .subschema = subschema,
        .node = visit->type == KG_LIST ? &node->items[index] : &node->members[index].value,
        .is_quiet = is_quiet,
        .is_child = true,
        .index = index,
    };
    return kg_schema_evaluate(visit, &child);
}

static bool apply_and_mark(const struct kg_visit *visit, const struct kg_subschema *subschema,
                           size_t index, bool is_quiet)
{
    bool valid = apply(visit, subschema, index, is_quiet);

    if (valid)
        kg_visit_mark(visit, index);
    return valid;
}

bool kg_children_prefix_items(const struct kg_visit *visit, const struct kg_schema_clause *clause)
{
    bool valid = true;

    for (size_t i = 0; i < clause->count && i < visit->node->size && kg_visit_goes_on(visit, valid);
         i++) {
        valid &= apply(visit, clause->subschemas[i], i, false);
        kg_visit_mark(visit, i);
    }
    return valid;
}

bool kg_children_items(const struct kg_visit *visit, const struct kg_schema_clause *clause)
{
    const struct kg_schema_clause *prefix =
        kg_subschema_clause(visit->subschema, KG_KEYWORD_PREFIX_ITEMS);
    size_t first = prefix ? prefix->count : 0;
    bool valid = true;

    for (size_t i = first; visit->evaluated && i < visit->node->size; i++)
        kg_visit_mark(visit, i);
    if (clause->subschemas[0]->is_false && visit->node->size > first)
        return KG_VISIT_FAIL(visit, clause, "expected no item from index # on, found @",
                             { &visit->node->items[first] }, first);
    for (size_t i = first; i < visit->node->size && kg_visit_goes_on(visit, valid); i++)
        valid &= apply(visit, clause->subschemas[0], i, false);
    return valid;
}

bool kg_children_contains(const struct kg_visit *visit, const struct kg_schema_clause *clause)
{
    const struct kg_schema_clause *least =
        kg_subschema_clause(visit->subschema, KG_KEYWORD_MIN_CONTAINS);
    const struct kg_schema_clause *most =
        kg_subschema_clause(visit->subschema, KG_KEYWORD_MAX_CONTAINS);
    double needed = least ? least->number : 1;
    double enough = most || visit->evaluated ? INFINITY : needed;
    size_t matches = 0;

    for (size_t i = 0;
         i < visit->node->size && (double)matches < enough && kg_visit_goes_on(visit, true); i++)
        matches += apply_and_mark(visit, clause->subschemas[0], i, true);
    if (most && (double)matches > most->number)
        return KG_VISIT_FAIL(visit, most, "expected @ or fewer items to match @, found #",
                             { most->value, clause->value }, matches);
    if ((double)matches >= needed)
        return true;
    if (least && matches > 0)
        return KG_VISIT_FAIL(visit, least, "expected @ or more items to match @, found #",
                             { least->value, clause->value }, matches);
    return KG_VISIT_FAIL(visit, clause, "no item matches @", { clause->value });
}

/* NULL unless it is a string: any other key matches no name and no pattern. */
static const struct kg_node *name_at(const struct kg_visit *visit, size_t index)
{
    const struct kg_node *key = &visit->node->members[index].key;

    kg_visit_count_steps(visit, KG_VISIT_STEPS + (uint64_t)key->size);
    return kg_node_type(key) == KG_STRING ? key : NULL;
}

static const struct kg_subschema *declared(const struct kg_schema_clause *properties,
                                           const struct kg_node *name)
{
    return properties && name ? kg_map_find(&properties->index, name->text, name->size) : NULL;
}

bool kg_children_properties(const struct kg_visit *visit, const struct kg_schema_clause *clause)
{
    bool valid = true;

    for (size_t i = 0; i < visit->node->size && kg_visit_goes_on(visit, valid); i++) {
        const struct kg_subschema *subschema = declared(clause, name_at(visit, i));
        if (subschema)
            valid &= apply_and_mark(visit, subschema, i, false);
    }
    return valid;
}

bool kg_children_pattern_properties(const struct kg_visit *visit,
                                    const struct kg_schema_clause *clause)
{
    bool valid = true;

    for (size_t i = 0; i < visit->node->size && kg_visit_goes_on(visit, valid); i++) {
        const struct kg_node *name = name_at(visit, i);
        for (size_t j = 0; name && j < clause->count; j++) {
            if (kg_visit_search(visit, clause, j, name)) {
                valid &= apply(visit, clause->subschemas[j], i, false);
                kg_visit_mark(visit, i);
            }
        }
    }
    return valid;
}

static bool is_additional(const struct kg_visit *visit, size_t index)
{
    const struct kg_schema_clause *patterns =
        kg_subschema_clause(visit->subschema, KG_KEYWORD_PATTERN_PROPERTIES);
    const struct kg_node *name = name_at(visit, index);

    if (declared(kg_subschema_clause(visit->subschema, KG_KEYWORD_PROPERTIES), name))
        return false;
    for (size_t i = 0; name && patterns && i < patterns->count; i++) {
        if (kg_visit_search(visit, patterns, i, name))
            return false;
    }
    return true;
}

/* The keys or items that one message names: more than its description has room for. */
struct offenders {
    KG_VECTOR(struct kg_node) first;
    size_t count;
    struct kg_arena arena;
};

static void add_offender(const struct kg_visit *visit, struct offenders *offenders, size_t index)
{
    enum { MOST_NAMED = 64 };

    if (offenders->count++ < MOST_NAMED && !visit->is_quiet)
        KG_PUSH(&offenders->arena, &offenders->first,
                visit->type == KG_LIST ? visit->node->items[index]
                                       : visit->node->members[index].key);
}

static bool report_offenders(const struct kg_visit *visit, const struct kg_schema_clause *clause,
                             struct offenders *offenders, const char *one, const char *several)
{
    struct kg_node list = { .items = offenders->first.items,
                            .size = (uint32_t)offenders->first.count,
                            .tag = KG_LIST };

    if (offenders->count == 1)
        KG_VISIT_FAIL(visit, clause, one, { list.items });
    else if (offenders->count > 1)
        KG_VISIT_FAIL(visit, clause, several, { &list }, offenders->count);
    kg_arena_free(&offenders->arena);
    return offenders->count == 0;
}

bool kg_children_additional_properties(const struct kg_visit *visit,
                                       const struct kg_schema_clause *clause)
{
    struct offenders offenders = { 0 };
    bool valid = true;

    for (size_t i = 0; i < visit->node->size && kg_visit_goes_on(visit, valid && !offenders.count);
         i++) {
        if (!is_additional(visit, i))
            continue;
        if (clause->subschemas[0]->is_false)
            add_offender(visit, &offenders, i);
        else
            valid &= apply_and_mark(visit, clause->subschemas[0], i, false);
    }
    return report_offenders(visit, clause, &offenders,
                            "the schema has no property @, and allows no others",
                            "the schema has none of the # properties @, and allows no others") &&
           valid;
}

bool kg_children_property_names(const struct kg_visit *visit, const struct kg_schema_clause *clause)
{
    bool valid = true;

    for (size_t i = 0; i < visit->node->size && kg_visit_goes_on(visit, valid); i++) {
        struct kg_visit name = { .subschema = clause->subschemas[0],
                                 .node = &visit->node->members[i].key };
        valid &= kg_schema_evaluate(visit, &name);
    }
    return valid;
}

bool kg_children_unevaluated(const struct kg_visit *visit, const struct kg_schema_clause *clause)
{
    struct offenders offenders = { 0 };

    for (size_t i = 0; i < visit->node->size && kg_visit_goes_on(visit, !offenders.count); i++) {
        if (!visit->evaluated[i] && !apply_and_mark(visit, clause->subschemas[0], i, true))
            add_offender(visit, &offenders, i);
    }
    if (visit->type == KG_LIST)
        return report_offenders(visit, clause, &offenders,
                                "no part of the schema accepts the item @",
                                "no part of the schema accepts the # items @");
    return report_offenders(visit, clause, &offenders,
                            "no part of the schema accepts the property @",
                            "no part of the schema accepts the # properties @");
}
