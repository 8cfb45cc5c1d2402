#include "cli/private.h"

#include "validators/base/path.h"

enum { MAX_THREADS = 1024 };

const struct kg_option kg_request_thread_flags[] = {
    { "jobs", KG_OPTION_TEXT, .help = "Threads to check with. Default: one a core.",
      .value_name = "N", .letter = 'j' },
    { 0 },
};

const struct kg_option kg_request_flags[] = {
    { "target", .help = "What to check inside an archive. Default: found by content.",
      .value_name = "DIR" },
    { 0 },
};

struct kg_job kg_request_job(const struct kg_arguments *arguments, struct kg_progress *progress,
                             struct kg_arena *arena)
{
    struct kg_job job = { .checker = arguments->checker,
                          .target = kg_arguments_flag(arguments, "target"),
                          .settings = arguments->options,
                          .from_command = true,
                          .watcher = { kg_progress_update, progress } };

    *progress = kg_progress_start();
    for (size_t i = 0; i < arguments->paths.count; i++) {
        const char *path = arguments->paths.items[i];
        KG_PUSH(arena, &job.paths, (struct kg_source){ kg_tree_local(arena, path), path });
    }
    return job;
}

enum kg_result kg_request_threads(const struct kg_arguments *arguments, struct kg_job *job,
                                  struct kg_error *err)
{
    const char *jobs = kg_arguments_flag(arguments, "jobs");
    int64_t threads = 0;

    /* Upstream's -1 means every core. */
    if (jobs && !kg_text_equal(jobs, "-1") && !kg_text_to_integer(jobs, 0, MAX_THREADS, &threads))
        return kg_error_set(err, "bad value for jobs: expected 1 to %d", MAX_THREADS);
    job->threads = (unsigned)threads;
    return KG_OK;
}

enum kg_result kg_request_read_input(struct kg_job *job, struct kg_temporary_folder *folder,
                                     struct kg_arena *arena, struct kg_error *err)
{
    static const char name[] = "stdin";
    const char *given = job->paths.count == 1 ? job->paths.items->name : NULL;
    char block[64 * 1024];

    if (!kg_text_equal(given, "-") && !kg_text_equal(given, "/dev/stdin"))
        return KG_OK;
    if (kg_temporary_folder_make(folder, arena, err) != KG_OK)
        return KG_FAILED;
    const char *path = kg_path_join(arena, folder->path, name);
    FILE *copy = fopen(path, "wxe");
    bool is_sound = copy;
    for (size_t size; is_sound && (size = fread(block, 1, sizeof block, stdin));)
        is_sound = fwrite(block, 1, size, copy) == size;
    if ((copy && fclose(copy) != 0) || !is_sound || ferror(stdin))
        return kg_error_set(err, "copying the standard input: %m");
    *job->paths.items = (struct kg_source){ kg_tree_local(arena, path), name };
    return KG_OK;
}
