/* kernelgate check: runs a checker here, with no daemon. */
#include "cli/private.h"
#include "validators/engine/run/engine.h"

static const char usage[] = "Usage: kernelgate check [CHECKER] PATH [OPTION]...\n"
                            "Checks a folder, file, archive or - (standard input): with no "
                            "CHECKER, all that it recognises.";

static const struct kg_option *const flags[] = { kg_request_thread_flags, kg_baseline_flags,
                                                 kg_request_flags, kg_output_flags, NULL };

struct command {
    struct kg_arena *arena;
    struct kg_arguments arguments;
    struct kg_output output;
    struct kg_job job;
    struct kg_temporary_folder input;
    struct kg_report *baseline;
    struct kg_progress progress;
};

static enum kg_result prepare(struct command *command, struct kg_error *err)
{
    const struct kg_arguments *arguments = &command->arguments;

    if (kg_output_from(arguments, &command->output, command->arena, err) != KG_OK ||
        kg_request_threads(arguments, &command->job, err) != KG_OK ||
        kg_baseline_read(arguments, &command->baseline, err) != KG_OK)
        return KG_FAILED;
    if (kg_gate_is_on_new(command->output.options.gate) && !command->baseline)
        return kg_error_set(err, "--gate %s needs --baseline",
                            kg_gate_name(command->output.options.gate));
    command->job.stands_alone = !command->baseline;
    command->job.omits_measurements = !command->baseline && !kg_output_has_json(&command->output);
    return kg_request_read_input(&command->job, &command->input, command->arena, err);
}

static struct kg_report *run(struct command *command)
{
    struct kg_report *report = kg_engine_run(&command->job);

    kg_progress_clear(&command->progress);
    if (command->baseline)
        kg_baseline_apply(command->baseline, &command->job, report);
    return report;
}

enum kg_exit kg_command_check(int argc, char **argv, struct kg_arena *arena)
{
    struct command command = { .arena = arena,
                               .arguments = kg_arguments_parse(argc, argv, flags, arena) };
    struct kg_error err;

    if (kg_arguments_flag(&command.arguments, "help"))
        return kg_output_help(usage, flags, &command.arguments);
    command.job = kg_request_job(&command.arguments, &command.progress, arena);
    struct kg_report *report = prepare(&command, &err) == KG_OK
                                   ? run(&command)
                                   : kg_engine_refuse(&command.job, err.message);
    enum kg_exit status = kg_output_deliver(&command.output, report);
    kg_temporary_folder_remove(&command.input);
    kg_report_free(command.baseline);
    kg_report_free(report);
    return status;
}
