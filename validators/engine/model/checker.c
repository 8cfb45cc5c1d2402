#include "validators/engine/model/checker.h"

#include <string.h>

const struct kg_checker *kg_checker_named(const char *name)
{
    for (const struct kg_checker *const *checker = kg_checkers; *checker; checker++) {
        if (kg_text_equal((*checker)->name, name))
            return *checker;
    }
    return NULL;
}

enum kg_result kg_checker_find(const char *name, const struct kg_checker **checker,
                               struct kg_error *err)
{
    struct kg_buffer names = { 0 };

    *checker = kg_checker_named(name);
    if (*checker || strcmp(name, "auto") == 0)
        return KG_OK;
    for (const struct kg_checker *const *known = kg_checkers; *known; known++)
        kg_buffer_printf(&names, "%s, ", (*known)->name);
    kg_error_set(err, "unknown checker '%s': expected one of %sauto", name, names.data);
    kg_buffer_free(&names);
    return KG_FAILED;
}

static const struct kg_rule *rule_in(const struct kg_rule *rules, const char *id)
{
    /* All ids of a table start with the same letter, so one look rules out the wrong table. */
    for (; rules && rules->id && rules->id[0] == id[0]; rules++) {
        if (strcmp(rules->id, id) == 0)
            return rules;
    }
    return NULL;
}

const struct kg_rule *kg_checker_rule(const char *id)
{
    const struct kg_rule *rule = rule_in(kg_input_rules, id);

    rule = rule ? rule : rule_in(kg_change_rules, id);
    for (const struct kg_checker *const *checker = kg_checkers; *checker && !rule; checker++) {
        rule = rule_in((*checker)->rules, id);
        rule = rule ? rule : rule_in((*checker)->shared_rules, id);
        rule = rule ? rule : rule_in((*checker)->change_rules, id);
    }
    return rule;
}

static void add_shared_rules(struct kg_rule_sets *sets, const struct kg_rule *rules,
                             struct kg_arena *arena)
{
    struct kg_texts owners = { 0 };

    for (size_t i = 0; i < sets->count; i++) {
        if (sets->items[i].rules == rules)
            return;
    }
    for (const struct kg_checker *const *checker = kg_checkers; *checker; checker++) {
        if ((*checker)->shared_rules == rules)
            KG_PUSH(arena, &owners, (*checker)->name);
    }
    KG_PUSH(arena, sets,
            (struct kg_rule_set){ kg_text_join(arena, &owners, " and "), NULL, rules });
}

struct kg_rule_sets kg_checker_rule_sets(const struct kg_checker *only, struct kg_arena *arena)
{
    struct kg_rule_sets sets = { 0 };

    for (const struct kg_checker *const *checker = kg_checkers; *checker; checker++) {
        if (only && only != *checker)
            continue;
        KG_PUSH(arena, &sets,
                (struct kg_rule_set){ (*checker)->name, *checker, (*checker)->rules });
        if ((*checker)->shared_rules)
            add_shared_rules(&sets, (*checker)->shared_rules, arena);
        if ((*checker)->change_rules)
            KG_PUSH(
                arena, &sets,
                (struct kg_rule_set){ kg_arena_printf(arena, "comparisons of %s", (*checker)->name),
                                      *checker, (*checker)->change_rules });
    }
    KG_PUSH(arena, &sets, (struct kg_rule_set){ "every checker", NULL, kg_input_rules });
    KG_PUSH(arena, &sets, (struct kg_rule_set){ "comparisons", NULL, kg_change_rules });
    return sets;
}
