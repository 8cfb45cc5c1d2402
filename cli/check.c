/* kernelgate check: runs a checker here, with no daemon. */
#include <stdlib.h>
#include <unistd.h>

#include "cli/commands.h"
#include "cli/output.h"
#include "validators/base/path.h"
#include "validators/engine/job.h"
#include "validators/input/archive.h"
#include "validators/report/json.h"

enum { MAX_THREADS = 1024 };

static const char usage[] = "Usage: kernelgate check CHECKER|auto PATH [OPTION]...\n"
                            "Checks a folder, file or archive.";

static const struct kg_flag own_flags[] = {
    { "jobs", 'j', "N", "Threads to check with. Default: one a core." },
    { "baseline", 0, "REPORT.json", "An earlier JSON report, to tell what is new." },
    { "target", 0, "DIR", "What to check inside an archive. Default: found by content." },
    { 0 },
};

static const struct kg_flag *const flags[] = { own_flags, kg_output_flags, NULL };

struct command {
    struct kg_arena *arena;
    struct kg_arguments arguments;
    struct kg_output output;
    struct kg_job job;
    struct kg_report *baseline;
    char *unpacked; /* a temporary folder, or NULL */
};

static enum kg_result read_threads(struct command *command, struct kg_error *err)
{
    const char *jobs = kg_arguments_flag(&command->arguments, "jobs");
    int64_t threads = 0;

    /* Upstream's -1 means every core. */
    if (jobs && !kg_text_equal(jobs, "-1") && !kg_text_to_integer(jobs, 0, MAX_THREADS, &threads))
        return kg_error_set(err, "bad value for jobs: expected 1 to %d", MAX_THREADS);
    command->job.threads = (unsigned)threads;
    return KG_OK;
}

static enum kg_result read_baseline(struct command *command, struct kg_error *err)
{
    const char *path = kg_arguments_flag(&command->arguments, "baseline");
    json_error_t failure;

    if (!path)
        return command->output.options.gate == KG_GATE_NEW
                   ? kg_error_set(err, "--gate new needs --baseline")
                   : KG_OK;
    json_t *json = json_load_file(path, 0, &failure);
    if (!json && failure.line > 0)
        return kg_error_set(err, "baseline %s:%d: %s", path, failure.line, failure.text);
    if (!json)
        return kg_error_set(err, "baseline: %s", failure.text);
    command->baseline = kg_json_report_read(json, err);
    json_decref(json);
    if (!command->baseline)
        return kg_error_set(err, "baseline %s: %s", path, err->message);
    const struct kg_report *baseline = command->baseline;
    if (baseline->status > KG_STATUS_FAILED ||
        baseline->findings.count != baseline->errors + baseline->warnings)
        return kg_error_set(err, "baseline %s: the report is not of a complete check", path);
    return KG_OK;
}

static enum kg_result unpack(struct command *command, int fd, struct kg_error *err)
{
    struct kg_unpack_limits limits = { KG_DEFAULT_MAX_UNPACKED_BYTES, KG_DEFAULT_MAX_ENTRIES };
    const char *temporary = getenv("TMPDIR");
    char *folder = kg_path_join(command->arena, temporary && *temporary ? temporary : P_tmpdir,
                                "kernelgate-XXXXXX");

    if (!mkdtemp(folder) || !(command->unpacked = realpath(folder, NULL)))
        return kg_error_set(err, "making a folder to unpack into: %m");
    struct kg_writer *writer = kg_writer_new(command->unpacked, limits, err);
    enum kg_result result = writer ? kg_archive_unpack(fd, writer, err) : KG_FAILED;
    if (result == KG_OK)
        result = kg_writer_finish(writer, err);
    kg_writer_free(writer);
    return result == KG_OK ? KG_OK
                           : kg_error_set(err, "cannot unpack the archive: %s", err->message);
}

/* If the one target is an archive, turns to what is in it. */
static enum kg_result enter_archive(struct command *command, struct kg_error *err)
{
    const char *inner = kg_arguments_flag(&command->arguments, "target");
    struct kg_target *target = &command->job.targets.items[0];
    enum kg_result result = KG_OK;
    uint64_t size;
    int fd;

    if (command->job.targets.count == 1 &&
        kg_tree_open(&target->tree, ".", &fd, &size, err) == KG_OK) {
        result = kg_archive_recognises(fd) ? unpack(command, fd, err) : KG_OK;
        close(fd);
    }
    if (result != KG_OK)
        return KG_FAILED;
    if (!command->unpacked)
        return inner ? kg_error_set(err, "--target is only for an archive") : KG_OK;
    target->tree.boundary = command->unpacked;
    target->tree.path = kg_path_normalise(command->arena, inner ? inner : ".");
    target->name = kg_path_join(command->arena, target->name, target->tree.path);
    command->job.find_target = !inner;
    return KG_OK;
}

static enum kg_result prepare(struct command *command, struct kg_error *err)
{
    const struct kg_arguments *arguments = &command->arguments;

    if (kg_output_from(arguments, &command->output, command->arena, err) != KG_OK ||
        read_threads(command, err) != KG_OK || read_baseline(command, err) != KG_OK)
        return KG_FAILED;
    command->job.checker = arguments->checker;
    command->job.settings = arguments->options;
    command->job.from_command = true;
    for (size_t i = 0; i < arguments->paths.count; i++) {
        const char *path = arguments->paths.items[i];
        KG_PUSH(command->arena, &command->job.targets,
                (struct kg_target){ kg_tree_local(command->arena, path), path });
    }
    return enter_archive(command, err);
}

static void compare(struct kg_report *report, const struct kg_report *baseline,
                    struct kg_arena *arena)
{
    if (!kg_text_equal(baseline->checker, report->checker)) {
        kg_report_fail(report, kg_arena_printf(arena, "the baseline is a report of %s, not of %s",
                                               baseline->checker, report->checker));
        return;
    }
    kg_gate_compare(report, &baseline->findings, NULL);
    /* What a narrower check did not look at is not fixed. */
    const char *narrowing = kg_report_narrowing(report, arena);
    if (*narrowing && !kg_text_equal(narrowing, kg_report_narrowing(baseline, arena)))
        report->fixed_count = 0;
}

static struct kg_report *run(struct command *command)
{
    struct kg_progress progress = kg_progress_start("checking");

    command->job.progress = kg_progress_update;
    command->job.progress_context = &progress;
    struct kg_report *report = kg_job_run(&command->job);
    kg_progress_clear(&progress);
    if (command->baseline && !report->error)
        compare(report, command->baseline, command->arena);
    return report;
}

enum kg_exit kg_command_check(int argc, char **argv, struct kg_arena *arena)
{
    struct command command = { .arena = arena,
                               .arguments = kg_arguments_parse(argc, argv, flags, arena) };
    struct kg_error err;

    if (kg_arguments_flag(&command.arguments, "help"))
        return kg_output_help(usage, flags, command.arguments.checker);
    struct kg_report *report = prepare(&command, &err) == KG_OK
                                   ? run(&command)
                                   : kg_output_failure(&command.arguments, err.message);
    if (command.unpacked)
        kg_writer_remove(command.unpacked);
    enum kg_exit status = kg_output_deliver(&command.output, report);
    free(command.unpacked);
    kg_report_free(command.baseline);
    kg_report_free(report);
    return status;
}
