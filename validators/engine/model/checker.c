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
    for (; rules && rules->id; rules++) {
        if (rules->id[0] == id[0] && strcmp(rules->id, id) == 0)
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

bool kg_checker_is_in_target(const char *rule_id)
{
    const struct kg_rule *rule = kg_checker_rule(rule_id);
    return !rule || !rule->is_in_option_file;
}

/* Several checkers may have the same shared rules, or the same change rules. */
static void add_further_rules(struct kg_rule_sets *sets, const struct kg_rule *rules,
                              const char *prefix, struct kg_arena *arena)
{
    const struct kg_checker *owner = NULL;
    struct kg_texts owners = { 0 };

    for (size_t i = 0; i < sets->count; i++) {
        if (sets->items[i].rules == rules)
            return;
    }
    for (const struct kg_checker *const *checker = kg_checkers; *checker && rules; checker++) {
        if ((*checker)->shared_rules != rules && (*checker)->change_rules != rules)
            continue;
        owner = owners.count ? NULL : *checker;
        KG_PUSH(arena, &owners, (*checker)->name);
    }
    if (rules)
        KG_PUSH(arena, sets,
                (struct kg_rule_set){
                    kg_arena_printf(arena, "%s%s", prefix, kg_text_join(arena, &owners, " and ")),
                    owner, rules });
}

struct kg_rule_sets kg_checker_rule_sets(const struct kg_checker *only, struct kg_arena *arena)
{
    struct kg_rule_sets sets = { 0 };

    for (const struct kg_checker *const *checker = kg_checkers; *checker; checker++) {
        if (only && only != *checker)
            continue;
        KG_PUSH(arena, &sets,
                (struct kg_rule_set){ (*checker)->name, *checker, (*checker)->rules });
        add_further_rules(&sets, (*checker)->shared_rules, "", arena);
        add_further_rules(&sets, (*checker)->change_rules, "comparisons of ", arena);
    }
    KG_PUSH(arena, &sets, (struct kg_rule_set){ "every checker", NULL, kg_input_rules });
    KG_PUSH(arena, &sets, (struct kg_rule_set){ "comparisons", NULL, kg_change_rules });
    return sets;
}
