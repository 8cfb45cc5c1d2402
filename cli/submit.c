/* kernelgate submit: has a daemon check a target, so that the run joins its history. */
#include <unistd.h>

#include "cli/baseline.h"
#include "cli/client.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/submit_labels.h"
#include "cli/submit_upload.h"
#include "cli/target.h"
#include "validators/base/clock.h"
#include "validators/report/json.h"
#include "validators/report/outcome.h"

/* Below the minute after which proxies commonly give up on a silent request. */
static const char poll_seconds[] = "30";

static const char usage[] =
    "Usage: kernelgate submit CHECKER|auto PATH --server URL [OPTION]...\n"
    "Has a daemon check a folder, file or archive, and keep the run in its history.";

static const struct kg_option own_flags[] = {
    { "jobs", KG_OPTION_TEXT, .help = "Ignored: the daemon decides.", .value_name = "N",
      .letter = 'j' },
    { 0 },
};

static const struct kg_option *const flags[] = {
    kg_client_flags,
    kg_labels_flags,
    kg_baseline_flags,
    kg_target_flags,
    own_flags,
    kg_output_flags,
    NULL,
};

struct command {
    struct kg_arena *arena;
    struct kg_arguments arguments;
    struct kg_output output;
    struct kg_client *client;
    struct kg_report *baseline;
    struct kg_settings query;
};

static enum kg_result add_gate(struct command *command, struct kg_error *err)
{
    enum kg_gate gate = command->output.options.gate;

    if (gate == KG_GATE_NEW && !kg_settings_find(&command->query, "base"))
        return command->baseline
                   ? KG_OK
                   : kg_error_set(err, "--gate new needs a branch to compare with, and this is "
                                       "not the build of a pull request: give --base BRANCH");
    KG_PUSH(command->arena, &command->query,
            (struct kg_setting){ .name = "gate", .value = kg_gate_name(gate) });
    return KG_OK;
}

static enum kg_result prepare(struct command *command, struct kg_error *err)
{
    const struct kg_arguments *arguments = &command->arguments;

    if (kg_output_from(arguments, &command->output, command->arena, err) != KG_OK ||
        kg_baseline_read(arguments, &command->baseline, err) != KG_OK)
        return KG_FAILED;
    if (arguments->paths.count > 1)
        return kg_error_set(err, "submit takes one path: give the folder that holds them all, or "
                                 "submit each by itself");
    command->client = kg_client_new(arguments, err);
    if (!command->client)
        return KG_FAILED;
    kg_labels_add(arguments, command->arena, &command->query);
    /* Waiting is left to GET, which costs nothing to repeat. */
    KG_PUSH(command->arena, &command->query, (struct kg_setting){ .name = "wait", .value = "0" });
    return add_gate(command, err);
}

static bool is_unfinished(const json_t *run)
{
    enum kg_status status;

    return kg_status_named(json_string_value(json_object_get(run, "status")), &status) &&
           status >= KG_STATUS_QUEUED;
}

/* Takes the reference, and returns the run when it has ended; or NULL. */
static json_t *await_end(struct command *command, json_t *run, struct kg_error *err)
{
    json_int_t id = json_integer_value(json_object_get(run, "id"));
    const char *route = kg_arena_printf(command->arena, "/runs/%lld", id);
    struct kg_settings query = { &(struct kg_setting){ .name = "wait", .value = poll_seconds }, 1,
                                 1 };
    struct kg_progress progress = kg_progress_start("waiting for the daemon");
    double next_poll = 0;

    while (is_unfinished(run)) {
        json_decref(run);
        kg_progress_show(&progress);
        /* A daemon that is stopping answers at once. */
        if (kg_clock_monotonic() < next_poll)
            sleep(1);
        next_poll = kg_clock_monotonic() + 1;
        run = kg_client_get(command->client, route, &query, err);
        if (!run)
            kg_error_set(err, "run %lld was accepted, but its outcome is not known: %s", id,
                         err->message);
    }
    kg_progress_clear(&progress);
    return run;
}

/* The file then stands in for the daemon's comparison. What the run could not see is not known
 * here, so nothing counts as fixed. */
static void judge_by_file(const struct command *command, struct kg_report *report)
{
    json_object_del(report->run, "baseline");
    json_object_del(report->run, "baseline_exact");
    kg_coverage_restrict(&report->coverage, &report->arena);
    kg_baseline_apply(command->baseline, report);
    bool passes = kg_gate_passes(report, command->output.options.gate);
    json_object_set_new(report->run, "gate", json_string(passes ? "passed" : "failed"));
}

static struct kg_report *submit(struct command *command, struct kg_error *err)
{
    int fd = kg_upload_prepare(&command->arguments, command->arena, &command->query, err);
    if (fd < 0)
        return NULL;
    json_t *run = kg_client_post(command->client, "/runs", &command->query, fd, err);
    close(fd);
    run = await_end(command, run, err);
    struct kg_report *report = run ? kg_json_report_read(run, err) : NULL;
    json_decref(run);
    if (!report)
        return NULL;

    const char *page = kg_outcome_label(report, "url");
    if (page && *page == '/')
        json_object_set_new(report->run, "url",
                            json_sprintf("%s%s", kg_client_server(command->client), page));
    if (command->baseline)
        judge_by_file(command, report);
    return report;
}

enum kg_exit kg_command_submit(int argc, char **argv, struct kg_arena *arena)
{
    struct command command = { .arena = arena,
                               .arguments = kg_arguments_parse(argc, argv, flags, arena) };
    struct kg_error err;

    if (kg_arguments_flag(&command.arguments, "help"))
        return kg_output_help(usage, flags, command.arguments.checker);
    struct kg_report *report = prepare(&command, &err) == KG_OK ? submit(&command, &err) : NULL;
    if (!report)
        report = kg_output_failure(&command.arguments, err.message);
    enum kg_exit status = kg_output_deliver(&command.output, report);
    kg_report_free(report);
    kg_report_free(command.baseline);
    kg_client_free(command.client);
    return status;
}
