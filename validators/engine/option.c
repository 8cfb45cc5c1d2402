#include "validators/engine/option.h"

#include <string.h>

#include "validators/base/text.h"

const struct kg_setting *kg_settings_find(const struct kg_settings *settings, const char *name)
{
    for (size_t i = settings->count; i-- > 0;) {
        if (strcmp(settings->items[i].name, name) == 0)
            return &settings->items[i];
    }
    return NULL;
}

static const char *choose(const char *choices, const char *value, struct kg_arena *arena,
                          struct kg_error *err)
{
    struct kg_texts list = kg_text_split(arena, choices, "|");

    for (size_t i = 0; i < list.count; i++) {
        if (strcmp(list.items[i], value) == 0)
            return value;
    }
    kg_error_set(err, "expected one of %s", kg_text_join(arena, &list, ", "));
    return NULL;
}

const char *kg_option_normalise(const struct kg_option *option, const char *value,
                                struct kg_arena *arena, struct kg_error *err)
{
    const char *normal = value;

    if (!*value) {
        normal = NULL;
        kg_error_set(err, "it is empty");
    } else if (option->kind == KG_OPTION_BOOLEAN) {
        normal = choose("true|false", value, arena, err);
    } else if (option->kind == KG_OPTION_CHOICE) {
        normal = choose(option->value_name, value, arena, err);
    } else if (option->normalise) {
        normal = option->normalise(value, arena, err);
    }
    /* The value is not repeated: no masking is in force yet. */
    if (!normal)
        kg_error_set(err, "bad value for %s: %s", option->name, err->message);
    return normal;
}
