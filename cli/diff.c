/* kernelgate diff: checks NEW with the report of OLD as its baseline. */
#include <limits.h>
#include <stdlib.h>

#include "cli/private.h"
#include "validators/base/path.h"
#include "validators/engine/compare/compare.h"
#include "validators/engine/model/checker_options.h"
#include "validators/engine/model/parts.h"
#include "validators/engine/model/timing.h"
#include "validators/engine/run/engine.h"

static const char usage[] =
    "Usage: kernelgate diff [CHECKER] OLD NEW [OPTION]...\n"
    "       kernelgate diff [CHECKER] --rev REV PATH [OPTION]...\n"
    "Shows what a change does to a folder, file or archive, and fails on what it breaks.";

static const struct kg_option own_flags[] = {
    { "rev", KG_OPTION_TEXT, .help = "Take OLD from git: PATH as this commit has it.",
      .value_name = "REV" },
    { 0 },
};

static const struct kg_option *const flags[] = { own_flags, kg_request_thread_flags,
                                                 kg_request_flags, kg_output_flags, NULL };

struct command {
    struct kg_arena *arena;
    struct kg_arguments arguments; /* its one path is NEW */
    const char *old_path;          /* without --rev */
    const char *checkout, *tree;   /* with it: the real path, and the id of REV's tree */
    struct kg_output output;
    struct kg_progress progress;
    struct kg_job job;
    struct kg_side old, new;
    struct kg_temporary_folder copy; /* of the files of REV, or else of the standard input */
};

/* With too few paths, the word that was taken for a checker is one. */
static void read_words(struct command *command)
{
    struct kg_arguments *arguments = &command->arguments;
    size_t wanted = kg_arguments_flag(arguments, "rev") ? 1 : 2;
    const char *mistake = NULL;
    struct kg_texts paths = { 0 };

    if (arguments->has_checker && arguments->paths.count < wanted) {
        KG_PUSH(command->arena, &paths, arguments->checker);
        arguments->checker = "auto";
    }
    for (size_t i = 0; i < arguments->paths.count; i++)
        KG_PUSH(command->arena, &paths, arguments->paths.items[i]);
    if (paths.count == wanted) {
        command->old_path = paths.items[0];
        arguments->paths = (struct kg_texts){ &paths.items[wanted - 1], 1, 1 };
    } else {
        mistake = "expected OLD and NEW, or --rev REV and one PATH";
    }
    arguments->mistake = kg_text_or(arguments->mistake, mistake);
}

/* A place that does not exist stays as it is spelt. */
static const char *real_path_of(const struct kg_tree *place, struct kg_arena *arena)
{
    const char *path = kg_path_join(arena, place->boundary, place->path);
    char resolved[PATH_MAX];

    return realpath(path, resolved) ? kg_arena_strdup(arena, resolved) : path;
}

static enum kg_result prepare(struct command *command, struct kg_error *err)
{
    const char *revision = kg_arguments_flag(&command->arguments, "rev");
    struct kg_arena *arena = command->arena;

    if (kg_output_from(&command->arguments, &command->output, arena, err) != KG_OK ||
        kg_request_threads(&command->arguments, &command->job, err) != KG_OK)
        return KG_FAILED;
    if (!kg_arguments_flag(&command->arguments, "gate"))
        command->output.options.gate = KG_GATE_NEW;
    command->job.is_for_diff = true;
    if (!revision)
        return kg_request_read_input(&command->job, &command->copy, arena, err);
    const struct kg_tree *target = &command->job.paths.items->tree;
    if (!kg_tree_has_entry(target, "."))
        return kg_error_set(err, "the target does not exist; to see what its removal drops, name "
                                 "the folder above it");
    command->checkout = kg_git_checkout(real_path_of(target, arena), arena);
    if (!command->checkout)
        return kg_error_set(err, "--rev needs a path in a git checkout");
    return kg_git_find_tree(command->checkout, revision, arena, &command->tree, err);
}

static bool is_versioned(const struct kg_setting *setting)
{
    return kg_checker_option(NULL, setting->name)->is_versioned;
}

/* With NEW's known bugs on both sides, an error that the change stops excusing would pass as old.
 */
static void give_old_its_own_files(struct kg_job *job, const char *new_top,
                                   const struct kg_tree *old_top, struct kg_arena *arena)
{
    struct kg_settings *settings = &job->settings;

    settings->items =
        kg_arena_copy(arena, settings->items, settings->count * sizeof *settings->items);
    for (size_t i = 0; i < settings->count; i++) {
        struct kg_setting *setting = &settings->items[i];
        if (!is_versioned(setting))
            continue;
        const char *below = kg_path_below(new_top, real_path_of(&setting->place, arena));
        if (below && kg_tree_has_entry(old_top, below))
            setting->place = kg_tree_at(old_top, arena, below);
    }
}

static void add_if_in_checkout(const struct command *command, const struct kg_tree *place,
                               struct kg_texts *paths)
{
    const char *below = kg_path_below(command->checkout, real_path_of(place, command->arena));

    if (below)
        KG_PUSH(command->arena, paths, below);
}

/* What the check of NEW has read of the checkout, besides its target. */
static struct kg_texts paths_read(const struct command *command)
{
    const struct kg_job *job = &command->job;
    const struct kg_tasks *tasks = &command->new.plan.tasks;
    struct kg_texts paths = { 0 };

    for (size_t i = 0; i < job->settings.count; i++) {
        if (is_versioned(&job->settings.items[i]))
            add_if_in_checkout(command, &job->settings.items[i].place, &paths);
    }
    for (const struct kg_task *task = tasks->items; task < tasks->items + tasks->count; task++) {
        struct kg_texts companions = { 0 };
        if (task->checker->companions)
            task->checker->companions(task, command->arena, &companions);
        for (size_t i = 0; i < companions.count; i++)
            add_if_in_checkout(command,
                               &(struct kg_tree){ task->targets.items->tree.boundary,
                                                  .path = companions.items[i] },
                               &paths);
    }
    return paths;
}

/* Copies the files of REV, and points the job at them. KG_NOT_FOUND if REV lacks PATH. */
static enum kg_result take_old_from_git(struct command *command, struct kg_job *job,
                                        struct kg_error *err)
{
    struct kg_arena *arena = command->arena;
    struct kg_tree *target = &job->paths.items->tree;
    struct kg_texts paths = paths_read(command);
    const char *top, *path = kg_path_below(command->checkout, real_path_of(target, arena));

    path = kg_git_former_path(command->checkout, command->tree, path, arena);
    KG_PUSH(arena, &paths, path);
    if (kg_temporary_folder_make(&command->copy, arena, err) != KG_OK ||
        kg_git_copy(command->checkout, command->tree, &paths, command->copy.path, arena, &top,
                    err) != KG_OK)
        return KG_FAILED;
    struct kg_tree old_top = kg_tree_local(arena, top);
    give_old_its_own_files(job, command->checkout, &old_top, arena);
    *target = kg_tree_at(&old_top, arena, path);
    return kg_tree_has_entry(&old_top, path) ? KG_OK : KG_NOT_FOUND;
}

/* Points the job at OLD. KG_NOT_FOUND if that is an empty folder. */
static enum kg_result take_old_from_path(struct command *command, struct kg_job *job)
{
    struct kg_arena *arena = command->arena;
    struct kg_source old = { kg_tree_local(arena, command->old_path), command->old_path };
    struct kg_entries entries = { 0 };
    struct kg_error unused;

    give_old_its_own_files(job, real_path_of(&job->paths.items->tree, arena), &old.tree, arena);
    *job->paths.items = old;
    bool is_empty =
        kg_tree_list(&old.tree, ".", arena, &entries, &unused) == KG_OK && entries.count == 0;
    return is_empty ? KG_NOT_FOUND : KG_OK;
}

/* Against nothing, all that the report has was added. */
static void compare_with_nothing(struct kg_report *report, struct kg_arena *arena)
{
    struct kg_baselines baselines = kg_baselines_in(NULL, report, arena);
    struct kg_report *nothing = kg_report_new("", "");

    nothing->inventory = json_object();
    for (size_t i = 0; i < kg_parts_count(report); i++)
        baselines.of_parts[i].report = nothing;
    kg_compare(report, &baselines, NULL);
    kg_report_free(nothing);
}

static enum kg_result compare(struct command *command, struct kg_report *report,
                              struct kg_error *err)
{
    struct kg_job job = command->job;

    job.paths.items = kg_arena_copy(command->arena, job.paths.items, sizeof *job.paths.items);
    enum kg_result result = command->checkout ? take_old_from_git(command, &job, err)
                                              : take_old_from_path(command, &job);
    if (result == KG_NOT_FOUND)
        compare_with_nothing(report, command->arena);
    if (result != KG_OK)
        return result == KG_FAILED ? KG_FAILED : KG_OK;
    struct kg_report *baseline = kg_engine_run_side(&job, &command->old);
    if (baseline->error || baseline->truncated)
        result = kg_error_set(err, "OLD cannot be checked in full: %s",
                              kg_text_or(baseline->error, "it has too many findings"));
    else
        kg_baseline_apply(baseline, &command->job, report);
    kg_report_free(baseline);
    return result;
}

static bool has_compared_a_time(const struct kg_timing *timing)
{
    return timing && timing->counts[KG_VERDICT_SLOWER] + timing->counts[KG_VERDICT_FASTER] +
                             timing->counts[KG_VERDICT_SAME] >
                         0;
}

/* A pass would say that nothing got slower. */
static void require_times(struct kg_report *report)
{
    for (size_t i = 0; i < kg_parts_count(report); i++) {
        struct kg_report *part = kg_parts_at(report, i);
        const struct kg_checker *checker = kg_checker_named(part->checker);
        if (checker && checker->measures && !part->error && !has_compared_a_time(part->timing))
            kg_report_fail(part, "no time could be compared: OLD and NEW have no timed benchmark "
                                 "in common on one testbed; --testbed NAME compares two GPUs");
    }
    kg_parts_gather(report);
}

/* The caller frees the report. */
static struct kg_report *run(struct command *command)
{
    struct kg_report *report = kg_engine_run_side(&command->job, &command->new);
    bool has_checked = !report->error || report->parts.count;
    struct kg_error err;

    if (has_checked && compare(command, report, &err) != KG_OK)
        kg_report_fail(report, err.message);
    require_times(report);
    kg_progress_clear(&command->progress);
    kg_engine_release_side(&command->old);
    kg_engine_release_side(&command->new);
    return report;
}

enum kg_exit kg_command_diff(int argc, char **argv, struct kg_arena *arena)
{
    struct command command = { arena, .arguments = kg_arguments_parse(argc, argv, flags, arena) };
    struct kg_error err;

    if (kg_arguments_flag(&command.arguments, "help"))
        return kg_output_help(usage, flags, &command.arguments);
    read_words(&command);
    command.job = kg_request_job(&command.arguments, &command.progress, arena);
    struct kg_report *report = prepare(&command, &err) == KG_OK
                                   ? run(&command)
                                   : kg_engine_refuse(&command.job, err.message);
    enum kg_exit status = kg_output_deliver(&command.output, report);
    kg_temporary_folder_remove(&command.copy);
    kg_report_free(report);
    return status;
}
