#include "cli/private.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "validators/engine/model/checker_options.h"
#include "validators/engine/model/severity.h"
#include "validators/engine/run/flags.h"

static struct kg_flag_tables list_of(const struct kg_option *const *tables, struct kg_arena *arena)
{
    struct kg_flag_tables list = { 0 };

    for (; *tables; tables++)
        KG_PUSH(arena, &list, *tables);
    return list;
}

static bool is_own_flag(const struct kg_option *const *tables, const char *name)
{
    while (*tables && !kg_option_find(*tables, name))
        tables++;
    return *tables;
}

static void add_option(struct kg_arguments *arguments, struct kg_setting setting,
                       struct kg_arena *arena)
{
    const struct kg_option *option = kg_checker_option(NULL, setting.name);

    if (option->kind == KG_OPTION_PATH)
        setting.place = kg_tree_local(arena, setting.value);
    KG_PUSH(arena, &arguments->options, setting);
}

static void add_environment(struct kg_arguments *arguments, const struct kg_checker *checker,
                            struct kg_arena *arena)
{
    for (const struct kg_option *option = checker->options; option && option->name; option++) {
        const char *value = option->environment ? getenv(option->environment) : NULL;
        if (value && *value && !kg_settings_find(&arguments->options, option->name))
            add_option(arguments, (struct kg_setting){ option->name, value, .implied = true },
                       arena);
    }
}

static void add_path(struct kg_arguments *arguments, const char *path, struct kg_arena *arena)
{
    /* An unset shell variable must not quietly check the working folder. */
    if (!*path && !arguments->mistake)
        arguments->mistake = "the path is empty";
    KG_PUSH(arena, &arguments->paths, path);
}

static struct kg_command_line
read_line(int argc, char **argv, const struct kg_option *const *tables, struct kg_arena *arena)
{
    struct kg_flag_tables all = list_of(tables, arena);

    for (const struct kg_checker *const *checker = kg_checkers; *checker; checker++) {
        KG_PUSH(arena, &all, kg_checker_options(*checker, arena));
        KG_PUSH(arena, &all, (*checker)->upstream_flags);
    }
    return kg_flags_read(&all, argc, argv, arena);
}

/* A word before a path that names no file is taken for a mistyped checker. */
static bool starts_with_checker(const struct kg_texts *words)
{
    const char *first = words->count ? words->items[0] : "";

    return kg_checker_named(first) || strcmp(first, "auto") == 0 ||
           (words->count > 1 && *first && !strchr(first, '/') && access(first, F_OK) != 0);
}

struct kg_arguments kg_arguments_parse(int argc, char **argv, const struct kg_option *const *tables,
                                       struct kg_arena *arena)
{
    struct kg_command_line line = read_line(argc, argv, tables, arena);
    bool has_checker = starts_with_checker(&line.words);
    struct kg_arguments arguments = { .command = argv[0],
                                      .checker = has_checker ? line.words.items[0] : "auto",
                                      .has_checker = has_checker,
                                      .mistake = line.mistake };
    const struct kg_checker *named = kg_checker_named(arguments.checker);

    for (size_t i = 0; i < line.flags.count; i++) {
        struct kg_setting setting = line.flags.items[i];
        if (is_own_flag(tables, setting.name))
            KG_PUSH(arena, &arguments.flags, setting);
        else if (strcmp(setting.name, KG_STANDS_FOR_PATH) == 0)
            add_path(&arguments, setting.value, arena);
        else
            add_option(&arguments, setting, arena);
    }
    for (size_t i = has_checker; i < line.words.count; i++)
        add_path(&arguments, line.words.items[i], arena);
    if (named && named->several_targets && arguments.paths.count == 0)
        add_path(&arguments, ".", arena);
    for (const struct kg_checker *const *checker = kg_checkers; *checker; checker++) {
        if (!named || named == *checker)
            add_environment(&arguments, *checker, arena);
    }
    return arguments;
}

struct kg_arguments kg_arguments_parse_flags(int argc, char **argv,
                                             const struct kg_option *const *tables,
                                             struct kg_arena *arena)
{
    struct kg_flag_tables own = list_of(tables, arena);
    struct kg_command_line line = kg_flags_read(&own, argc, argv, arena);

    if (line.words.count && !line.mistake)
        line.mistake = kg_arena_printf(arena, "unexpected argument '%s'", line.words.items[0]);
    return (struct kg_arguments){ .flags = line.flags, .mistake = line.mistake };
}

const char *kg_arguments_flag(const struct kg_arguments *arguments, const char *name)
{
    return kg_settings_value(&arguments->flags, name);
}

void kg_arguments_describe_flags(const struct kg_option *const *tables, struct kg_buffer *out)
{
    for (; *tables; tables++)
        kg_flags_describe(*tables, out);
}

static void describe_checker(const struct kg_checker *checker, struct kg_buffer *out)
{
    kg_buffer_printf(out, "\n%s: %s\n", checker->name, checker->summary);
    kg_flags_describe(checker->options, out);
    if (!checker->upstream_flags)
        return;
    kg_buffer_puts(out, "  Upstream's flags also work:");
    for (const struct kg_option *flag = checker->upstream_flags; flag->name; flag++)
        kg_buffer_printf(out, " --%s", flag->name);
    kg_buffer_putc(out, '\n');
}

void kg_arguments_describe_checkers(struct kg_buffer *out)
{
    for (const struct kg_checker *const *checker = kg_checkers; *checker; checker++)
        kg_buffer_printf(out, "  %-18s%s\n", (*checker)->name, (*checker)->summary);
}

void kg_arguments_describe_options(const struct kg_arguments *arguments, struct kg_buffer *out)
{
    const struct kg_checker *only = kg_checker_named(arguments->checker);

    if (!arguments->has_checker) {
        kg_buffer_printf(out,
                         "\nFor a checker's own options, run `kernelgate %s CHECKER --help`:\n",
                         arguments->command);
        kg_arguments_describe_checkers(out);
        return;
    }
    kg_buffer_puts(out, "\nEvery checker:\n");
    kg_flags_describe(kg_severity_options, out);
    for (const struct kg_checker *const *checker = kg_checkers; *checker; checker++) {
        if (!only || only == *checker)
            describe_checker(*checker, out);
    }
}
