#include "server/flags.h"

#include <getopt.h>
#include <string.h>

static bool parse_bytes(const char *text, struct kg_arena *arena, int64_t *bytes)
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
    size_t digits = strspn(text, "0123456789");
    const char *unit = text + digits + strspn(text + digits, " ");

    for (size_t i = 0; i < KG_COUNT(units); i++) {
        if (strcasestr(units[i].names, kg_arena_printf(arena, " %s ", *unit ? unit : "B")) &&
            kg_text_to_integer(kg_arena_strndup(arena, text, digits), 1,
                               INT64_MAX / 2 / units[i].factor, bytes)) {
            *bytes *= units[i].factor;
            return true;
        }
    }
    return false;
}

static enum kg_result set(void *target, const struct kg_flag *flag, const char *value,
                          struct kg_arena *arena, struct kg_error *err)
{
    void *field = (char *)target + flag->field;

    if (flag->kind == KG_FLAG_SWITCH)
        *(bool *)field = true;
    else if (!*value)
        return kg_error_set(err, "--%s needs a value", flag->name);
    else if (flag->kind == KG_FLAG_TEXT)
        *(const char **)field = value;
    else if (flag->kind == KG_FLAG_TEXTS)
        KG_PUSH(arena, (struct kg_texts *)field, value);
    else if (flag->kind == KG_FLAG_NUMBER && !kg_text_to_integer(value, 1, INT32_MAX, field))
        return kg_error_set(err, "--%s takes a whole number from 1, not '%s'", flag->name, value);
    else if (flag->kind == KG_FLAG_BYTES && !parse_bytes(value, arena, field))
        return kg_error_set(err, "--%s takes a size such as 1048576 or 512MiB, not '%s'",
                            flag->name, value);
    return KG_OK;
}

enum kg_result kg_flags_parse(const struct kg_flag *flags, void *target, int argc, char **argv,
                              struct kg_texts *operands, struct kg_arena *arena,
                              struct kg_error *err)
{
    KG_VECTOR(struct option) options = { 0 };

    for (const struct kg_flag *flag = flags; flag->name; flag++) {
        KG_PUSH(arena, &options,
                (struct option){ flag->name, flag->kind != KG_FLAG_SWITCH, NULL, 0 });
        if (flag->default_value)
            set(target, flag, flag->default_value, arena, err);
    }
    KG_PUSH(arena, &options, (struct option){ 0 });
    for (optind = 1; optind < argc;) {
        const char *word = argv[optind];
        if (operands && *word != '-') {
            KG_PUSH(arena, operands, argv[optind++]);
            continue;
        }
        int index, code = getopt_long(argc, argv, "+:", options.items, &index);
        if (code == ':')
            return kg_error_set(err, "%s needs a value", word);
        /* No abbreviations: a later flag could make a working one ambiguous. */
        if (code != 0 || strcspn(word + 2, "=") != strlen(flags[index].name))
            return kg_error_set(err, "unknown argument '%s'; see --help", word);
        if (set(target, &flags[index], optarg, arena, err) != KG_OK)
            return KG_FAILED;
    }
    return KG_OK;
}

void kg_flags_describe(const struct kg_flag *flags, struct kg_buffer *out)
{
    enum { NAME_WIDTH = 25 };

    for (const struct kg_flag *flag = flags; flag->name; flag++) {
        kg_buffer_printf(out, "  --%s %-*s%s", flag->name, NAME_WIDTH - (int)strlen(flag->name),
                         flag->value_name ? flag->value_name : "", flag->help);
        if (flag->default_value)
            kg_buffer_printf(out, " Default: %s.", flag->default_value);
        kg_buffer_putc(out, '\n');
    }
}
