#include "validators/input/temporary.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "validators/base/path.h"
#include "validators/input/folder_writer.h"

char *kg_temporary_name(struct kg_arena *arena)
{
    const char *folder = getenv("TMPDIR");
    return kg_path_join(arena, folder && *folder ? folder : P_tmpdir, "kernelgate-XXXXXX");
}

/* The cleaner has a process group of its own, so Ctrl-C or a cancelled CI job misses it. */
static bool start_cleaner(struct kg_temporary_folder *folder)
{
    int ends[2];
    char unused;

    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    folder->cleaner_pipe = ends[1];
    folder->cleaner = fork();
    if (folder->cleaner == 0) {
        close(ends[1]);
        if (read(ends[0], &unused, 1) == 0)
            kg_writer_remove(folder->path);
        _exit(0);
    }
    close(ends[0]);
    if (folder->cleaner > 0)
        setpgid(folder->cleaner, folder->cleaner);
    return folder->cleaner > 0;
}

enum kg_result kg_temporary_folder_make(struct kg_temporary_folder *folder, struct kg_arena *arena,
                                        struct kg_error *err)
{
    char *path = kg_temporary_name(arena), resolved[PATH_MAX];

    if (!mkdtemp(path))
        return kg_error_set(err, "making a folder to unpack into: %m");
    if (realpath(path, resolved)) {
        folder->path = kg_arena_strdup(arena, resolved);
        if (start_cleaner(folder))
            return KG_OK;
    }
    kg_error_set(err, "preparing a folder to unpack into: %m");
    *folder = (struct kg_temporary_folder){ 0 };
    rmdir(path);
    return KG_FAILED;
}

void kg_temporary_folder_remove(const struct kg_temporary_folder *folder)
{
    if (!folder->path)
        return;
    close(folder->cleaner_pipe);
    waitpid(folder->cleaner, NULL, 0);
}
