/* kernelgate submit: has a daemon check a target, so that the run joins its history. */
#include <inttypes.h>
#include <unistd.h>

#include "cli/private.h"
#include "validators/base/clock.h"
#include "validators/engine/model/parts.h"
#include "validators/engine/run/engine.h"

/* A poll stays below the minute after which proxies commonly give up on a silent request. */
static const char poll_seconds[] = "30";

static const char usage[] =
    "Usage: kernelgate submit [CHECKER] PATH --server URL [OPTION]...\n"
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
    kg_request_flags,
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
    struct kg_job job;
    struct kg_temporary_folder input;
    struct kg_progress progress;
};

static enum kg_result prepare(struct command *command, struct kg_error *err)
{
    const struct kg_arguments *arguments = &command->arguments;

    if (kg_output_from(arguments, &command->output, command->arena, err) != KG_OK ||
        kg_baseline_read(arguments, &command->baseline, err) != KG_OK)
        return KG_FAILED;
    if (arguments->paths.count > 1)
        return kg_error_set(err, "submit takes one path: give the folder that holds them all, or "
                                 "submit each by itself");
    if (kg_request_read_input(&command->job, &command->input, command->arena, err) != KG_OK)
        return KG_FAILED;
    command->client = kg_client_new(arguments, err);
    if (!command->client)
        return KG_FAILED;
    /* Waiting is left to GET, which costs nothing to repeat. */
    kg_settings_add(&command->query, command->arena, "wait", "0");
    return kg_labels_add(arguments, &command->output.options.gate, command->arena, &command->query,
                         err);
}

/* Takes the report, and returns that of the run when it has ended; or NULL. */
static struct kg_report *await_end(struct command *command, struct kg_report *report,
                                   struct kg_error *err)
{
    int64_t id = report ? report->run->id : 0;
    struct kg_settings query = { &(struct kg_setting){ .name = "wait", .value = poll_seconds }, 1,
                                 1 };
    struct kg_progress progress = kg_progress_start();
    double next_poll = 0;

    while (report && report->status >= KG_STATUS_QUEUED) {
        kg_report_free(report);
        kg_progress_show(&progress, "waiting for the daemon");
        /* A daemon that is stopping answers at once. */
        if (kg_clock_monotonic() < next_poll)
            sleep(1);
        next_poll = kg_clock_monotonic() + 1;
        report = kg_client_get_run(command->client, id, &query, err);
        if (!report)
            kg_error_set(err, "run %" PRId64 " was accepted, but its outcome is not known: %s", id,
                         err->message);
    }
    kg_progress_clear(&progress);
    return report;
}

/* The daemon's answer does not say all that its run met, which a comparison needs
 * in order to tell what has moved or was fixed. A check here finds that out. */
static void compare_with_file(struct command *command, struct kg_report *report)
{
    struct kg_report *local = kg_engine_run(&command->job);

    kg_progress_clear(&command->progress);
    for (size_t i = 0; i < kg_parts_count(report); i++) {
        const struct kg_report *twin = kg_parts_counterpart(report, i, local);
        struct kg_report *part = kg_parts_at(report, i);
        if (twin && twin->status <= KG_STATUS_FAILED) {
            part->coverage = twin->coverage;
            part->presence = twin->presence;
            part->result_files = twin->result_files;
        } else {
            kg_coverage_restrict(&part->coverage, &part->arena);
        }
    }
    kg_baseline_apply(command->baseline, &command->job, report);
    for (size_t i = 0; i < kg_parts_count(local); i++)
        kg_arena_absorb(&report->arena, &kg_parts_at(local, i)->arena);
    kg_report_free(local);
}

/* The file then stands in for the daemon's comparison. */
static void judge_by_file(struct command *command, struct kg_report *report)
{
    enum kg_gate gate = command->output.options.gate;

    compare_with_file(command, report);
    for (size_t i = 0; i < report->parts.count; i++)
        report->parts.items[i]->run->gate_passed = kg_gate_passes(report->parts.items[i], gate);
    report->run->gate_passed = kg_gate_passes(report, gate);
    report->run->compared_with_file = true;
}

/* The daemon gives only a page's path, since it may not know its own name. */
static void complete_url(const struct command *command, struct kg_report *report)
{
    struct kg_run *run = report->run;

    if (run->url && *run->url == '/')
        run->url =
            kg_arena_printf(&report->arena, "%s%s", kg_client_server(command->client), run->url);
    for (size_t i = 0; i < report->parts.count; i++)
        complete_url(command, report->parts.items[i]);
}

static struct kg_report *submit(struct command *command, struct kg_error *err)
{
    int fd = kg_upload_prepare(&command->job, command->arena, &command->query, err);
    kg_progress_clear(&command->progress);
    if (fd < 0)
        return NULL;
    struct kg_report *report = kg_client_post_run(command->client, &command->query, fd, err);
    close(fd);
    if (!(report = await_end(command, report, err)))
        return NULL;
    complete_url(command, report);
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
        return kg_output_help(usage, flags, &command.arguments);
    command.job = kg_request_job(&command.arguments, &command.progress, arena);
    struct kg_report *report = prepare(&command, &err) == KG_OK ? submit(&command, &err) : NULL;
    if (!report)
        report = kg_engine_refuse(&command.job, err.message);
    enum kg_exit status = kg_output_deliver(&command.output, report);
    kg_report_free(report);
    kg_temporary_folder_remove(&command.input);
    kg_report_free(command.baseline);
    kg_client_free(command.client);
    return status;
}
