#include "validators/engine/model/option.h"

#include <inttypes.h>
#include <string.h>

#include "validators/base/clock.h"
#include "validators/base/text.h"

const struct kg_setting *kg_settings_find(const struct kg_settings *settings, const char *name)
{
    for (size_t i = settings->count; i-- > 0;) {
        if (strcmp(settings->items[i].name, name) == 0)
            return &settings->items[i];
    }
    return NULL;
}

const char *kg_settings_value(const struct kg_settings *settings, const char *name)
{
    const struct kg_setting *setting = kg_settings_find(settings, name);
    return setting ? setting->value : NULL;
}

void kg_settings_add(struct kg_settings *settings, struct kg_arena *arena, const char *name,
                     const char *value)
{
    KG_PUSH(arena, settings, (struct kg_setting){ .name = name, .value = value });
}

const struct kg_option *kg_option_find(const struct kg_option *table, const char *name)
{
    for (; table && table->name; table++) {
        if (strcmp(table->name, name) == 0)
            return table;
    }
    return NULL;
}

const char *kg_option_bare_value(const struct kg_option *option)
{
    bool is_flag = option->kind == KG_OPTION_BOOLEAN || option->kind == KG_OPTION_SWITCH;
    return is_flag ? "true" : option->bare_value;
}

static const char *refuse(struct kg_error *err, const char *expected)
{
    kg_error_set(err, "expected %s", expected);
    return NULL;
}

static const char *normal_choice(const char *choices, const char *value, struct kg_arena *arena,
                                 struct kg_error *err)
{
    struct kg_texts list = kg_text_split(arena, choices, "|");

    for (size_t i = 0; i < list.count; i++) {
        if (strcmp(list.items[i], value) == 0)
            return value;
    }
    return refuse(err, kg_arena_printf(arena, "one of %s", kg_text_join(arena, &list, ", ")));
}

static const char *normal_integer(const struct kg_option *option, const char *value,
                                  struct kg_arena *arena, struct kg_error *err)
{
    int64_t number;

    if (!option->max)
        return kg_text_to_integer(value, 1, INT64_MAX, &number) ? value : refuse(err, "an id");
    if (kg_text_to_integer(value, option->min, option->max, &number))
        return value;
    return refuse(err, kg_arena_printf(arena, "a whole number from %" PRId64 " to %" PRId64,
                                       option->min, option->max));
}

static const char *normal_bytes(const char *value, struct kg_arena *arena, struct kg_error *err)
{
    static const struct {
        const char *names;
        int64_t factor;
    } units[] = {
        { " B ", 1 },
        { " K KiB ", INT64_C(1) << 10 },
        { " M MiB ", INT64_C(1) << 20 },
        { " G GiB ", INT64_C(1) << 30 },
        { " T TiB ", INT64_C(1) << 40 },
        { " kB ", 1000 },
        { " MB ", 1000000 },
        { " GB ", 1000000000 },
    };
    size_t digits = strspn(value, "0123456789");
    const char *unit = value + digits + strspn(value + digits, " ");
    int64_t number;

    for (size_t i = 0; i < KG_COUNT(units); i++) {
        if (strcasestr(units[i].names, kg_arena_printf(arena, " %s ", *unit ? unit : "B")) &&
            kg_text_to_integer(kg_arena_strndup(arena, value, digits), 1,
                               INT64_MAX / 2 / units[i].factor, &number))
            return kg_arena_printf(arena, "%" PRId64, number * units[i].factor);
    }
    return refuse(err, "a size such as 1048576 or 512MiB");
}

static const char *normal_time(const char *value, struct kg_arena *arena, struct kg_error *err)
{
    char *restored = kg_arena_strdup(arena, value), *colon = strchr(restored, ':');
    char *space = colon ? strchr(colon, ' ') : NULL;
    int64_t seconds;

    /* In a URL, the + of an offset that was not percent-encoded arrives as a space. */
    if (space && space[1] >= '0' && space[1] <= '9')
        *space = '+';
    return kg_clock_parse(restored, &seconds)
               ? restored
               : refuse(err, "a time such as 2026-03-01T12:00:00Z, a date, or Unix seconds");
}

static const char *normal_of_kind(const struct kg_option *option, const char *value,
                                  struct kg_arena *arena, struct kg_error *err)
{
    switch (option->kind) {
    case KG_OPTION_LABEL:
        return strlen(value) <= KG_MAX_LABEL_BYTES
                   ? value
                   : refuse(err, kg_arena_printf(arena, "at most %d bytes", KG_MAX_LABEL_BYTES));
    case KG_OPTION_BOOLEAN:
        return normal_choice("true|false", value, arena, err);
    case KG_OPTION_CHOICE:
        return normal_choice(option->value_name, value, arena, err);
    case KG_OPTION_INTEGER:
        return normal_integer(option, value, arena, err);
    case KG_OPTION_BYTES:
        return normal_bytes(value, arena, err);
    case KG_OPTION_TIME:
        return normal_time(value, arena, err);
    default:
        return value;
    }
}

const char *kg_option_normalise(const struct kg_option *option, const char *value,
                                struct kg_arena *arena, struct kg_error *err)
{
    const char *normal = option->normalise ? option->normalise(value, arena, err)
                                           : normal_of_kind(option, value, arena, err);

    /* The message leaves the value out, since it may be a secret that nothing has masked yet. */
    if (!normal)
        kg_error_set(err, "bad value for %s: %s", option->name, err->message);
    return normal;
}
