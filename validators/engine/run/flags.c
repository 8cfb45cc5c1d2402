#include "validators/engine/run/flags.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "validators/base/map.h"

/* getopt_long answers with this plus the row's index, and with 1 for a word that is no flag. */
enum { FIRST_LONG_OPTION = 256, PLAIN_WORD = 1 };

enum { HELP_COLUMN = 28, HELP_WIDTH = 100 };

struct reader {
    struct kg_arena *arena;
    struct kg_command_line line;
    KG_VECTOR(const struct kg_option *) rows;
    KG_VECTOR(struct option) long_options;
    struct kg_buffer letters;
};

static void add_row(struct reader *reader, const struct kg_option *row)
{
    int has_arg = row->kind == KG_OPTION_SWITCH ? no_argument
                  : kg_option_bare_value(row)   ? optional_argument
                                                : required_argument;

    KG_PUSH(
        reader->arena, &reader->long_options,
        (struct option){ row->name, has_arg, NULL, FIRST_LONG_OPTION + (int)reader->rows.count });
    KG_PUSH(reader->arena, &reader->rows, row);
    if (row->letter)
        kg_buffer_printf(&reader->letters, "%c%.*s", row->letter, has_arg, "::");
}

static void add_rows(struct reader *reader, const struct kg_flag_tables *tables)
{
    struct kg_map names = { 0 };

    /* These two ask getopt for the words in order, and for ':' when a value is missing. */
    kg_buffer_puts(&reader->letters, "-:");
    for (size_t i = 0; i < tables->count; i++) {
        for (const struct kg_option *row = tables->items[i]; row && row->name; row++) {
            if (kg_map_add(&names, reader->arena, row->name))
                add_row(reader, row);
        }
    }
    KG_PUSH(reader->arena, &reader->long_options, (struct option){ 0 });
}

static const struct kg_option *row_of(const struct reader *reader, int code, const char *word)
{
    for (size_t i = 0; i < reader->rows.count; i++) {
        const struct kg_option *row = reader->rows.items[i];
        if (code == row->letter)
            return row;
        /* Abbreviations are refused, since a later option could make a working one ambiguous. */
        if (code == FIRST_LONG_OPTION + (int)i && strcspn(word + 2, "=") == strlen(row->name))
            return row;
    }
    return NULL;
}

/* An optional value may be the next word, as in `--recursive true` and upstream's `-v 2`. */
static bool takes_next_word(struct reader *reader, const struct kg_option *row, const char *next)
{
    struct kg_error unused;

    return next && row->kind != KG_OPTION_SWITCH &&
           kg_option_normalise(row, next, reader->arena, &unused);
}

static void take(struct reader *reader, const struct kg_option *row, const char *value)
{
    const char *meaning = row->stands_for ? row->stands_for : row->name;
    size_t length = strcspn(meaning, "=");

    if (meaning[length])
        value = meaning + length + 1;
    if (length > 0)
        kg_settings_add(&reader->line.flags, reader->arena,
                        kg_arena_strndup(reader->arena, meaning, length),
                        value ? value : kg_option_bare_value(row));
}

static void note_mistake(struct reader *reader, const char *problem, const char *word)
{
    if (!reader->line.mistake)
        reader->line.mistake =
            kg_arena_printf(reader->arena, "%s '%.*s'", problem, (int)strcspn(word, "="), word);
}

struct kg_command_line kg_flags_read(const struct kg_flag_tables *tables, int argc, char **argv,
                                     struct kg_arena *arena)
{
    struct reader reader = { .arena = arena };

    add_rows(&reader, tables);
    for (optind = 0;;) {
        const char *word = argv[optind ? optind : 1];
        int code = getopt_long(argc, argv, reader.letters.data, reader.long_options.items, NULL);
        if (code == -1)
            break;
        const struct kg_option *row = row_of(&reader, code, word);
        if (code == PLAIN_WORD)
            KG_PUSH(arena, &reader.line.words, optarg);
        else if (!row)
            note_mistake(&reader, code == ':' ? "a value is missing after" : "unknown option",
                         word);
        else if (!optarg && takes_next_word(&reader, row, argv[optind]))
            take(&reader, row, argv[optind++]);
        else
            take(&reader, row, optarg);
    }
    while (optind < argc)
        KG_PUSH(arena, &reader.line.words, argv[optind++]);
    kg_buffer_free(&reader.letters);
    return reader.line;
}

enum kg_result kg_flags_require_no_mistake(const struct kg_command_line *line, size_t max_words,
                                           struct kg_error *err)
{
    if (line->mistake)
        return kg_error_set(err, "%s; see --help", line->mistake);
    if (line->words.count > max_words)
        return kg_error_set(err, "unexpected argument '%s'; see --help",
                            line->words.items[max_words]);
    return KG_OK;
}

static enum kg_result fill_field(const struct kg_option *row, const char *value, void *target,
                                 struct kg_arena *arena, struct kg_error *err)
{
    void *field = (char *)target + row->field;
    struct kg_option as_typed = *row;

    as_typed.name = kg_arena_printf(arena, "--%s", row->name);
    if (!*value)
        return kg_error_set(err, "%s needs a value", as_typed.name);
    if (!(value = kg_option_normalise(&as_typed, value, arena, err)))
        return KG_FAILED;
    if (row->repeats)
        KG_PUSH(arena, (struct kg_texts *)field, value);
    else if (row->kind == KG_OPTION_SWITCH)
        *(bool *)field = true;
    else if (row->kind == KG_OPTION_INTEGER || row->kind == KG_OPTION_BYTES)
        *(int64_t *)field = strtoll(value, NULL, 10);
    else
        *(const char **)field = value;
    return KG_OK;
}

enum kg_result kg_flags_fill(const struct kg_option *table, const struct kg_settings *flags,
                             void *target, struct kg_arena *arena, struct kg_error *err)
{
    for (const struct kg_option *row = table; row->name; row++) {
        if (row->default_value)
            fill_field(row, row->default_value, target, arena, err);
    }
    for (size_t i = 0; i < flags->count; i++) {
        const struct kg_option *row = kg_option_find(table, flags->items[i].name);
        if (row && fill_field(row, flags->items[i].value, target, arena, err) != KG_OK)
            return KG_FAILED;
    }
    return KG_OK;
}

enum kg_result kg_flags_parse(const struct kg_option *table, void *target, int argc, char **argv,
                              struct kg_texts *words, struct kg_arena *arena, struct kg_error *err)
{
    struct kg_command_line line =
        kg_flags_read(&(struct kg_flag_tables){ &table, 1, 1 }, argc, argv, arena);

    if (kg_flags_require_no_mistake(&line, words ? SIZE_MAX : 0, err) != KG_OK)
        return KG_FAILED;
    if (words)
        *words = line.words;
    return kg_flags_fill(table, &line.flags, target, arena, err);
}

/* The line so far ends at the column where help begins. */
static void put_wrapped(const char *help, struct kg_buffer *out)
{
    enum { ROOM = HELP_WIDTH - HELP_COLUMN };

    for (const char *space; strlen(help) > ROOM && (space = memrchr(help, ' ', ROOM + 1));
         help = space + 1)
        kg_buffer_printf(out, "%.*s\n%*s", (int)(space - help), help, HELP_COLUMN, "");
    kg_buffer_printf(out, "%s\n", help);
}

void kg_flags_describe(const struct kg_option *table, struct kg_buffer *out)
{
    for (const struct kg_option *row = table; row && row->name; row++) {
        struct kg_buffer help = { 0 };
        size_t start = out->length;
        if (row->letter)
            kg_buffer_printf(out, "  -%c, ", row->letter);
        kg_buffer_printf(out, "%s--%s %s", row->letter ? "" : "  ", row->name,
                         row->value_name ? row->value_name : "");
        int padding = HELP_COLUMN - (int)(out->length - start);
        kg_buffer_printf(out, "%s%*s", padding > 1 ? "" : "\n", padding > 1 ? padding : HELP_COLUMN,
                         "");
        kg_buffer_puts(&help, row->help);
        if (row->default_value || row->environment)
            kg_buffer_printf(&help, " Default: %s%s.", row->environment ? "$" : "",
                             row->environment ? row->environment : row->default_value);
        put_wrapped(help.data, out);
        kg_buffer_free(&help);
    }
}
