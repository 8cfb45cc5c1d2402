#include "cli/private.h"

#include <string.h>

#include "validators/report/outcome.h"

const struct kg_option kg_output_flags[] = {
    { "format", KG_OPTION_TEXT, .help = "The report's format; see below. Default: text.",
      .value_name = "FORMAT" },
    { "output", KG_OPTION_TEXT, .help = "Write the report to FILE.", .value_name = "FILE",
      .letter = 'o' },
    { "also", KG_OPTION_TEXT, .help = "Write it to FILE in that format too. May be repeated.",
      .value_name = "FORMAT=FILE" },
    { "path-prefix", KG_OPTION_TEXT,
      .help = "Put DIR before each path, to make it repository-relative.", .value_name = "DIR" },
    { "gate", KG_OPTION_TEXT,
      .help = "What fails: error (the default), warning, new (diff's) or new-warning.",
      .value_name = "GATE" },
    { "quiet", KG_OPTION_SWITCH, .help = "Print no text report when the gate passes.",
      .letter = 'q' },
    { "help", KG_OPTION_SWITCH, .help = "Show this help.", .letter = 'h' },
    { 0 },
};

enum kg_exit kg_output_help(const char *usage, const struct kg_option *const *tables,
                            const struct kg_arguments *arguments)
{
    struct kg_buffer help = { 0 };

    kg_buffer_printf(
        &help, "%s\nExit status 0: the gate passed; 1: it failed; 2: could not check.\n\n", usage);
    kg_arguments_describe_flags(tables, &help);
    kg_buffer_puts(&help, "Formats:");
    for (const struct kg_format *format = kg_formats; format->name; format++)
        kg_buffer_printf(&help, " %s%c", format->name, format[1].name ? ',' : '\n');
    kg_arguments_describe_options(arguments, &help);
    return kg_terminal_write(&help, NULL);
}

/* Every good --also is kept, so that a mistake in another leaves no stale report behind. */
static enum kg_result read_copies(const struct kg_settings *flags, struct kg_output *output,
                                  struct kg_arena *arena, struct kg_error *err)
{
    enum kg_result result = KG_OK;
    struct kg_error failure;

    for (size_t i = 0; i < flags->count; i++) {
        if (strcmp(flags->items[i].name, "also") != 0)
            continue;
        const char *value = flags->items[i].value;
        size_t length = strcspn(value, "=");
        const struct kg_format *format =
            kg_format_find(kg_arena_strndup(arena, value, length), &failure);
        if (!value[length] || !value[length + 1])
            result = kg_error_set(err, "bad value for also: expected FORMAT=FILE");
        else if (!format)
            result = kg_error_set(err, "%s", failure.message);
        else
            KG_PUSH(arena, &output->copies, (struct kg_copy){ format, value + length + 1 });
    }
    return result;
}

bool kg_output_has_json(const struct kg_output *output)
{
    for (size_t i = 0; i < output->copies.count; i++) {
        if (strcmp(output->copies.items[i].format->name, "json") == 0)
            return true;
    }
    return strcmp(output->format->name, "json") == 0;
}

enum kg_result kg_output_from(const struct kg_arguments *arguments, struct kg_output *output,
                              struct kg_arena *arena, struct kg_error *err)
{
    const char *format_name = kg_arguments_flag(arguments, "format");
    const char *file = kg_arguments_flag(arguments, "output");
    const char *gate = kg_arguments_flag(arguments, "gate");
    const struct kg_format *format = kg_format_find(format_name ? format_name : "text", err);

    *output = (struct kg_output){
        .format = format ? format : &kg_formats[0],
        .options.path_prefix = kg_arguments_flag(arguments, "path-prefix"),
        .options.checker_named = kg_checker_named(arguments->checker),
        .file = kg_text_equal(file, "-") ? NULL : file,
        .quiet = kg_arguments_flag(arguments, "quiet"),
    };
    if (read_copies(&arguments->flags, output, arena, err) != KG_OK || !format)
        return KG_FAILED;
    if (arguments->mistake)
        return kg_error_set(err, "%s; see --help", arguments->mistake);
    if (gate && !kg_gate_named(gate, &output->options.gate))
        return kg_error_set(err,
                            "bad value for gate: expected one of error, warning, new, new-warning");
    if (arguments->paths.count == 0)
        return kg_error_set(err, "expected a path; see --help");
    output->options.place = kg_labels_place(arguments, arena);
    return KG_OK;
}

static bool write_copy(const struct kg_output *output, struct kg_copy copy,
                       const struct kg_report *report)
{
    struct kg_format_options options = output->options;
    struct kg_buffer text = { 0 };

    options.colour = !copy.file && kg_terminal_wants_colour(stdout);
    copy.format->write(report, &options, &text);
    return kg_terminal_write(&text, copy.file) == KG_EXIT_PASSED;
}

/* For a log that does not get the text report: why the command failed, and where to read more. */
static void tell_outcome(const struct kg_output *output, const struct kg_report *report,
                         bool passes)
{
    struct kg_arena arena = { 0 };

    if (report->error)
        kg_terminal_complain("%s", report->error);
    else if (!passes)
        kg_terminal_complain("%s", kg_outcome_line(report, &output->options, &arena));
    if (kg_outcome_link(report) && !(passes && output->quiet))
        kg_terminal_complain("report: %s", kg_outcome_link(report));
    kg_arena_free(&arena);
}

enum kg_exit kg_output_deliver(const struct kg_output *output, const struct kg_report *report)
{
    bool to_person = !output->file && strcmp(output->format->name, "text") == 0;
    bool passes = kg_gate_passes(report, output->options.gate), written = true;

    /* The parts that could be checked are worth reading even when another could not. */
    bool has_only_a_cause = report->error && report->parts.count == 0;
    if (!to_person || !(has_only_a_cause || (passes && output->quiet)))
        written = write_copy(output, (struct kg_copy){ output->format, output->file }, report);
    for (size_t i = 0; i < output->copies.count; i++)
        written = write_copy(output, output->copies.items[i], report) && written;
    if (!to_person || report->error)
        tell_outcome(output, report, passes);
    if (!written || report->status > KG_STATUS_FAILED)
        return KG_EXIT_ERROR;
    return passes ? KG_EXIT_PASSED : KG_EXIT_FAILED;
}
