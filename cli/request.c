#include "cli/private.h"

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
