#include "validators/engine/model/checker_options.h"

#include "validators/engine/model/severity.h"

const struct kg_option *kg_checker_options(const struct kg_checker *checker, struct kg_arena *arena)
{
    const struct kg_option *tables[] = { checker->options, kg_severity_options };
    KG_VECTOR(struct kg_option) all = { 0 };

    for (size_t i = 0; i < KG_COUNT(tables); i++) {
        for (const struct kg_option *option = tables[i]; option && option->name; option++)
            KG_PUSH(arena, &all, *option);
    }
    KG_PUSH(arena, &all, (struct kg_option){ 0 });
    return all.items;
}

const struct kg_option *kg_checker_option(const struct kg_checker *checker, const char *name)
{
    const struct kg_option *option = kg_option_find(kg_severity_options, name);

    if (checker)
        return option ? option : kg_option_find(checker->options, name);
    for (const struct kg_checker *const *owner = kg_checkers; *owner && !option; owner++)
        option = kg_option_find((*owner)->options, name);
    return option;
}

static enum kg_result validate_setting(const struct kg_checker *checker,
                                       const struct kg_setting *setting, bool from_command,
                                       struct kg_arena *arena, struct kg_error *err)
{
    const struct kg_option *option = kg_checker_option(checker, setting->name);

    if (!option && setting->implied)
        return KG_OK;
    if (!option)
        return kg_error_set(err, "unknown option '%s'%s%s", setting->name, checker ? " for " : "",
                            checker ? checker->name : "");
    if (!*setting->value)
        return kg_error_set(err, "bad value for %s: it is empty", option->name);
    if (!from_command && kg_text_equal(option->command_only, setting->value))
        return kg_error_set(err, "%s=%s works only in a local `kernelgate check`", option->name,
                            option->command_only);
    /* Checkers may share a name, and until one is chosen, a value for any of them will do. */
    for (const struct kg_checker *const *owner = kg_checkers; !checker && *owner; owner++) {
        const struct kg_option *own = kg_option_find((*owner)->options, setting->name);
        if (own && kg_option_normalise(own, setting->value, arena, err))
            return KG_OK;
    }
    return kg_option_normalise(option, setting->value, arena, err) ? KG_OK : KG_FAILED;
}

enum kg_result kg_checker_validate(const struct kg_checker *checker,
                                   const struct kg_settings *settings, bool from_command,
                                   struct kg_error *err)
{
    struct kg_arena arena = { 0 };
    enum kg_result result = KG_OK;

    for (size_t i = 0; i < settings->count && result == KG_OK; i++)
        result = validate_setting(checker, &settings->items[i], from_command, &arena, err);
    kg_arena_free(&arena);
    return result != KG_OK || from_command ? result : kg_severity_validate_request(settings, err);
}
