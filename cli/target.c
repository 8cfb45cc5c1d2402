#include "cli/target.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "validators/base/path.h"
#include "validators/engine/detect.h"
#include "validators/input/archive.h"

const struct kg_option kg_target_flags[] = {
    { "target", KG_OPTION_TEXT,
      .help = "What to check inside an archive. Default: found by content.", .value_name = "DIR" },
    { 0 },
};

char *kg_target_temporary_name(struct kg_arena *arena)
{
    const char *folder = getenv("TMPDIR");
    return kg_path_join(arena, folder && *folder ? folder : P_tmpdir, "kernelgate-XXXXXX");
}

int kg_target_open_archive(const struct kg_arguments *arguments, struct kg_arena *arena)
{
    struct kg_tree tree = kg_tree_local(arena, arguments->paths.items[0]);
    struct kg_error unused;
    uint64_t size;
    int fd;

    if (arguments->paths.count != 1 || kg_tree_open(&tree, ".", &fd, &size, &unused) != KG_OK)
        return -1;
    if (kg_archive_recognises(fd))
        return fd;
    close(fd);
    return -1;
}

static enum kg_result unpack(int fd, const struct kg_checker *checker, struct kg_arena *arena,
                             const char **unpacked, struct kg_error *err)
{
    struct kg_unpack_limits limits = { KG_DEFAULT_MAX_UNPACKED_BYTES, KG_DEFAULT_MAX_ENTRIES };
    char *folder = kg_target_temporary_name(arena), resolved[PATH_MAX];

    if (!mkdtemp(folder) || !realpath(folder, resolved))
        return kg_error_set(err, "making a folder to unpack into: %m");
    *unpacked = kg_arena_strdup(arena, resolved);
    struct kg_writer *writer = kg_writer_new(*unpacked, limits, err);
    if (writer && checker && checker->masks)
        kg_writer_withhold_names(writer);
    enum kg_result result = writer ? kg_archive_unpack(fd, writer, err) : KG_FAILED;
    if (result == KG_OK)
        result = kg_writer_finish(writer, err);
    kg_writer_free(writer);
    return result == KG_OK ? KG_OK
                           : kg_error_set(err, "cannot unpack the archive: %s", err->message);
}

/* If the one target is an archive, turns to what is in it. */
static enum kg_result enter_archive(const struct kg_arguments *arguments, struct kg_arena *arena,
                                    struct kg_target *target, const char **unpacked,
                                    struct kg_error *err)
{
    const char *inner = kg_arguments_flag(arguments, "target");
    int fd = kg_target_open_archive(arguments, arena);

    if (fd < 0)
        return inner ? kg_error_set(err, "--target is only for an archive") : KG_OK;
    enum kg_result result =
        inner && !kg_path_stays_below(inner)
            ? kg_error_set(err, "bad value for target: expected a path inside the archive")
            : unpack(fd, kg_checker_named(arguments->checker), arena, unpacked, err);
    close(fd);
    target->tree =
        (struct kg_tree){ *unpacked, kg_path_normalise(arena, inner ? inner : "."), NULL };
    target->name = kg_path_join(arena, target->name, target->tree.path);
    return result;
}

enum kg_result kg_target_prepare(const struct kg_arguments *arguments, struct kg_arena *arena,
                                 struct kg_job *job, const char **unpacked, struct kg_error *err)
{
    struct kg_match match;

    *unpacked = NULL;
    for (size_t i = 0; i < arguments->paths.count; i++) {
        const char *path = arguments->paths.items[i];
        KG_PUSH(arena, &job->targets, (struct kg_target){ kg_tree_local(arena, path), path });
    }
    struct kg_target *first = &job->targets.items[0];
    if (kg_checker_find(arguments->checker, &match.checker, err) != KG_OK ||
        kg_checker_validate(match.checker, &arguments->options, job->from_command, err) != KG_OK ||
        enter_archive(arguments, arena, first, unpacked, err) != KG_OK)
        return KG_FAILED;

    bool search = *unpacked && !kg_arguments_flag(arguments, "target");
    if (kg_detect(&first->tree, &arguments->options, search, arena, &match, &job->left_out, err) !=
        KG_OK)
        return KG_FAILED;
    first->tree = kg_tree_at(&first->tree, arena, match.folder);
    first->name = kg_path_join(arena, first->name, match.folder);
    job->checker = match.checker->name;
    job->settings = arguments->options;
    return KG_OK;
}
