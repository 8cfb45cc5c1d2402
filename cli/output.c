#include "cli/output.h"

#include <string.h>

const struct kg_flag kg_output_flags[] = {
    { "format", 0, "FORMAT", "text (default) or json." },
    { "output", 'o', "FILE", "Write the report to FILE." },
    { "path-prefix", 0, "DIR", "Put DIR before each path, to make it repository-relative." },
    { "gate", 0, "error|warning|new", "What fails the command. Default: error." },
    { "quiet", 'q', NULL, "Print no text report when the gate passes." },
    { "help", 'h', NULL, "Show this help." },
    { 0 },
};

enum kg_result kg_output_from(const struct kg_arguments *arguments, struct kg_output *output,
                              struct kg_error *err)
{
    const char *format_name = kg_arguments_flag(arguments, "format");
    const char *gate = kg_arguments_flag(arguments, "gate");
    const struct kg_format *format = kg_format_find(format_name ? format_name : "text", err);

    *output = (struct kg_output){
        .format = format ? format : &kg_formats[0],
        .options.path_prefix = kg_arguments_flag(arguments, "path-prefix"),
        .file = kg_arguments_flag(arguments, "output"),
        .quiet = kg_arguments_flag(arguments, "quiet"),
    };
    output->options.colour = !output->file && kg_terminal_wants_colour(stdout);
    if (!format)
        return KG_FAILED;
    if (arguments->mistake)
        return kg_error_set(err, "%s; see --help", arguments->mistake);
    if (gate && !kg_gate_named(gate, &output->gate))
        return kg_error_set(err, "bad value for gate: expected one of error, warning, new");
    if (!arguments->checker || arguments->paths.count == 0)
        return kg_error_set(err, "expected a checker (or auto) and a path; see --help");
    return KG_OK;
}

enum kg_exit kg_output_deliver(const struct kg_output *output, const struct kg_report *report)
{
    bool to_person = !output->file && strcmp(output->format->name, "text") == 0;
    bool passes = kg_gate_passes(report, output->gate);
    struct kg_buffer text = { 0 };

    /* On standard error even when the report says it too, since that may go to a file or pipe. */
    if (report->error)
        kg_terminal_complain("%s", report->error);
    if (!to_person || !(report->error || (passes && output->quiet)))
        output->format->write(report, &output->options, &text);
    if (kg_terminal_write(&text, output->file) != KG_EXIT_PASSED || report->error)
        return KG_EXIT_ERROR;
    return passes ? KG_EXIT_PASSED : KG_EXIT_FAILED;
}

struct kg_report *kg_output_failure(const struct kg_arguments *arguments, const char *why)
{
    const struct kg_checker *checker = kg_checker_named(arguments->checker);
    bool has_target = arguments->paths.count > 0 && !(checker && checker->masks);
    struct kg_report *report = kg_report_new(arguments->checker ? arguments->checker : "auto",
                                             has_target ? arguments->paths.items[0] : "");

    kg_report_fail(report, why);
    return report;
}
