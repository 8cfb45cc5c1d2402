#include "cli/arguments.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

enum meaning { FLAG, OPTION, PATH, IGNORED };

struct spelling {
    const char *checker; /* for upstream's flags: whose they are */
    const char *name;
    char letter;
    int has_arg;
    enum meaning meaning;
    const char *sets;       /* the flag or option, if its name is another */
    const char *bare_value; /* "true" unless given */
};

static const struct spelling upstream_flags[] = {
    { "tensile-logic", "check-all", 0, no_argument, IGNORED, NULL, NULL },
    { "tensile-logic", "verbose", 'v', optional_argument, IGNORED, NULL, NULL },
    { "tensile-logic", "cxx-compiler", 0, required_argument, IGNORED, NULL, NULL },
    { "benchmark-noise", "json-dir", 0, required_argument, PATH, NULL, NULL },
    { "benchmark-noise", "noise-threshold-percentage", 0, required_argument, OPTION,
      "noise-threshold", NULL },
    { "benchmark-noise", "no-accept-high-noise", 0, no_argument, OPTION, "accept-high-noise",
      "false" },
};

struct parser {
    struct kg_arena *arena;
    struct kg_arguments result;
    struct kg_texts words;
    KG_VECTOR(struct spelling) spellings;
    KG_VECTOR(struct option) long_options;
    struct kg_buffer letters;
};

/* getopt_long answers with this plus the spelling's index. */
enum { FIRST_LONG_OPTION = 256 };

static void add_spelling(struct parser *parser, struct spelling spelling)
{
    for (size_t i = 0; i < parser->spellings.count; i++) {
        if (strcmp(parser->spellings.items[i].name, spelling.name) == 0)
            return;
    }
    int code = FIRST_LONG_OPTION + (int)parser->spellings.count;
    KG_PUSH(parser->arena, &parser->spellings, spelling);
    KG_PUSH(parser->arena, &parser->long_options,
            (struct option){ spelling.name, spelling.has_arg, NULL, code });
    if (spelling.letter)
        kg_buffer_printf(&parser->letters, "%c%.*s", spelling.letter, spelling.has_arg, "::");
}

static void add_flag_spellings(struct parser *parser, const struct kg_flag *const *tables)
{
    /* Words come back in order, and a missing value as ':'. */
    kg_buffer_puts(&parser->letters, "-:");
    for (; *tables; tables++) {
        for (const struct kg_flag *flag = *tables; flag->name; flag++)
            add_spelling(parser, (struct spelling){ .name = flag->name,
                                                    .letter = flag->letter,
                                                    .has_arg = flag->value_name ? required_argument
                                                                                : no_argument });
    }
}

static void add_option_spellings(struct parser *parser)
{
    for (const struct kg_checker *const *checker = kg_checkers; *checker; checker++) {
        for (const struct kg_option *option = (*checker)->options; option->name; option++) {
            int has_arg = option->kind == KG_OPTION_BOOLEAN ? optional_argument : required_argument;
            add_spelling(parser, (struct spelling){
                                     .name = option->name, .has_arg = has_arg, .meaning = OPTION });
        }
    }
    for (size_t i = 0; i < KG_COUNT(upstream_flags); i++)
        add_spelling(parser, upstream_flags[i]);
}

static void note_mistake(struct parser *parser, const char *problem, const char *word)
{
    if (!parser->result.mistake)
        parser->result.mistake =
            kg_arena_printf(parser->arena, "%s '%.*s'", problem, (int)strcspn(word, "="), word);
}

static struct kg_setting setting_of(const char *name, const char *value, struct kg_arena *arena)
{
    const struct kg_option *option = kg_checker_option(NULL, name);
    struct kg_setting setting = { .name = name, .value = value };

    if (option && option->kind == KG_OPTION_PATH)
        setting.place = kg_tree_local(arena, value);
    return setting;
}

static void take(struct parser *parser, const struct spelling *spelling, const char *value)
{
    const char *name = spelling->sets ? spelling->sets : spelling->name;

    if (!value)
        value = spelling->bare_value ? spelling->bare_value : "true";
    if (spelling->meaning == FLAG)
        KG_PUSH(parser->arena, &parser->result.flags,
                (struct kg_setting){ .name = name, .value = value });
    else if (spelling->meaning == OPTION)
        KG_PUSH(parser->arena, &parser->result.options, setting_of(name, value, parser->arena));
    else if (spelling->meaning == PATH)
        KG_PUSH(parser->arena, &parser->result.paths, value);
}

static const struct spelling *spelling_of(const struct parser *parser, int code, const char *word)
{
    for (size_t i = 0; i < parser->spellings.count; i++) {
        const struct spelling *spelling = &parser->spellings.items[i];
        if (code == spelling->letter)
            return spelling;
        /* No abbreviations: a later option could make a working one ambiguous. */
        if (code == FIRST_LONG_OPTION + (int)i && strcspn(word + 2, "=") == strlen(spelling->name))
            return spelling;
    }
    return NULL;
}

/* Whether the next word is an optional value: `--recursive true`, and upstream's `-v 2`. */
static bool takes_next_word(const struct spelling *spelling, const char *next)
{
    if (!next || spelling->has_arg != optional_argument)
        return false;
    if (spelling->meaning == OPTION)
        return strcmp(next, "true") == 0 || strcmp(next, "false") == 0;
    return next[0] >= '0' && next[0] <= '9' && !next[1];
}

static void read_words(struct parser *parser, int argc, char **argv)
{
    KG_PUSH(parser->arena, &parser->long_options, (struct option){ 0 });
    optind = 0;
    for (;;) {
        const char *word = argv[optind ? optind : 1];
        int code = getopt_long(argc, argv, parser->letters.data, parser->long_options.items, NULL);
        if (code == -1)
            break;
        const struct spelling *spelling = spelling_of(parser, code, word);
        if (code == 1)
            KG_PUSH(parser->arena, &parser->words, optarg);
        else if (!spelling)
            note_mistake(parser, code == ':' ? "a value is missing after" : "unknown option", word);
        else if (!optarg && takes_next_word(spelling, argv[optind]))
            take(parser, spelling, argv[optind++]);
        else
            take(parser, spelling, optarg);
    }
    while (optind < argc)
        KG_PUSH(parser->arena, &parser->words, argv[optind++]);
    kg_buffer_free(&parser->letters);
}

struct kg_arguments kg_arguments_parse(int argc, char **argv, const struct kg_flag *const *tables,
                                       struct kg_arena *arena)
{
    struct parser parser = { .arena = arena };
    struct kg_arguments *result = &parser.result;

    add_flag_spellings(&parser, tables);
    add_option_spellings(&parser);
    read_words(&parser, argc, argv);

    result->checker = parser.words.count ? parser.words.items[0] : NULL;
    for (size_t i = 1; i < parser.words.count; i++) {
        /* An unset shell variable must not quietly check the working folder. */
        if (!*parser.words.items[i])
            note_mistake(&parser, "the path is empty:", "");
        KG_PUSH(arena, &result->paths, parser.words.items[i]);
    }
    const struct kg_checker *checker = kg_checker_named(result->checker);
    if (checker && checker->several_targets && result->paths.count == 0)
        KG_PUSH(arena, &result->paths, ".");
    return *result;
}

struct kg_arguments kg_arguments_parse_flags(int argc, char **argv,
                                             const struct kg_flag *const *tables,
                                             struct kg_arena *arena)
{
    struct parser parser = { .arena = arena };

    add_flag_spellings(&parser, tables);
    read_words(&parser, argc, argv);
    if (parser.words.count)
        note_mistake(&parser, "unexpected argument", parser.words.items[0]);
    return parser.result;
}

const char *kg_arguments_flag(const struct kg_arguments *arguments, const char *name)
{
    const struct kg_setting *setting = kg_settings_find(&arguments->flags, name);
    return setting ? setting->value : NULL;
}

struct kg_settings kg_arguments_options(const struct kg_arguments *arguments,
                                        const struct kg_checker *checker, struct kg_arena *arena)
{
    struct kg_settings options = { 0 };

    for (size_t i = 0; i < arguments->options.count; i++)
        KG_PUSH(arena, &options, arguments->options.items[i]);
    for (const struct kg_option *option = checker->options; option->name; option++) {
        const char *value = option->environment ? getenv(option->environment) : NULL;
        if (value && *value && !kg_settings_find(&options, option->name))
            KG_PUSH(arena, &options, setting_of(option->name, value, arena));
    }
    return options;
}

static void describe(struct kg_buffer *out, char letter, const char *name, const char *value_name,
                     const char *help)
{
    enum { HELP_COLUMN = 32 };
    size_t start = out->length;

    if (letter)
        kg_buffer_printf(out, "  -%c, ", letter);
    kg_buffer_printf(out, "%s--%s %s", letter ? "" : "  ", name, value_name ? value_name : "");
    int padding = HELP_COLUMN - (int)(out->length - start);
    kg_buffer_printf(out, "%s%*s%s", padding > 1 ? "" : "\n", padding > 1 ? padding : HELP_COLUMN,
                     "", help);
}

void kg_arguments_describe_flags(const struct kg_flag *const *tables, struct kg_buffer *out)
{
    for (; *tables; tables++) {
        for (const struct kg_flag *flag = *tables; flag->name; flag++) {
            describe(out, flag->letter, flag->name, flag->value_name, flag->help);
            kg_buffer_putc(out, '\n');
        }
    }
}

static void describe_checker(const struct kg_checker *checker, struct kg_buffer *out)
{
    const char *lead = "  Upstream's flags also work:";

    kg_buffer_printf(out, "\n%s: %s\n", checker->name, checker->summary);
    for (const struct kg_option *option = checker->options; option->name; option++) {
        describe(out, 0, option->name, option->value_name, option->help);
        if (option->default_value || option->environment)
            kg_buffer_printf(out, " Default: %s%s.", option->environment ? "$" : "",
                             option->environment ? option->environment : option->default_value);
        kg_buffer_putc(out, '\n');
    }
    for (size_t i = 0; i < KG_COUNT(upstream_flags); i++) {
        if (strcmp(upstream_flags[i].checker, checker->name) == 0) {
            kg_buffer_printf(out, "%s --%s", lead, upstream_flags[i].name);
            lead = "";
        }
    }
    kg_buffer_puts(out, *lead ? "" : "\n");
}

void kg_arguments_describe_options(const char *name, struct kg_buffer *out)
{
    const struct kg_checker *only = kg_checker_named(name);

    for (const struct kg_checker *const *checker = kg_checkers; *checker; checker++) {
        if (!only || only == *checker)
            describe_checker(*checker, out);
    }
}
