#include "validators/engine/checker.h"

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

const struct kg_option *kg_checker_option(const struct kg_checker *checker, const char *name)
{
    for (const struct kg_checker *const *owner = kg_checkers; *owner; owner++) {
        if (checker && checker != *owner)
            continue;
        for (const struct kg_option *option = (*owner)->options; option->name; option++) {
            if (strcmp(option->name, name) == 0)
                return option;
        }
    }
    return NULL;
}

static const struct kg_rule *rule_in(const struct kg_rule *rules, const char *id)
{
    /* A table's ids share their first letter. */
    for (; rules->id && rules->id[0] == id[0]; rules++) {
        if (strcmp(rules->id, id) == 0)
            return rules;
    }
    return NULL;
}

const struct kg_rule *kg_checker_rule(const char *id)
{
    const struct kg_rule *rule = rule_in(kg_input_rules, id);

    for (const struct kg_checker *const *checker = kg_checkers; *checker && !rule; checker++)
        rule = rule_in((*checker)->rules, id);
    return rule;
}

enum kg_result kg_checker_validate(const struct kg_checker *checker,
                                   const struct kg_settings *settings, bool from_command,
                                   struct kg_error *err)
{
    struct kg_arena arena = { 0 };
    enum kg_result result = KG_OK;

    for (size_t i = 0; i < settings->count && result == KG_OK; i++) {
        const struct kg_setting *setting = &settings->items[i];
        const struct kg_option *option = kg_checker_option(checker, setting->name);
        if (!option)
            result = kg_error_set(err, "unknown option '%s'%s%s", setting->name,
                                  checker ? " for " : "", checker ? checker->name : "");
        else if (!kg_option_normalise(option, setting->value, &arena, err))
            result = KG_FAILED;
        else if (!from_command && kg_text_equal(option->command_only, setting->value))
            result = kg_error_set(err, "%s=%s works only in a local `kernelgate check`",
                                  option->name, option->command_only);
    }
    kg_arena_free(&arena);
    return result;
}

bool kg_checker_may_mask(const char *name)
{
    const struct kg_checker *checker = kg_checker_named(name);
    return !checker || checker->masks;
}
