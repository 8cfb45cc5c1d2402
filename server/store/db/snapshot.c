#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "server/files.h"
#include "server/store/db/private.h"
#include "validators/base/path.h"

const char *kg_snapshot_plain_path(const char *path, struct kg_arena *arena)
{
    return *path == '/' ? path : kg_arena_printf(arena, "./%s", path);
}

enum kg_result kg_snapshot_write(struct kg_store *store, const char *file, struct kg_arena *arena,
                                 struct kg_error *err)
{
    char *partial =
        kg_arena_printf(arena, "%s.partial-XXXXXX", kg_snapshot_plain_path(file, arena));
    int fd = mkostemp(partial, O_CLOEXEC);

    if (fd < 0)
        return kg_error_set(err, "writing %s: %m", file);
    KG_EXECUTE(store, "VACUUM INTO ?", TEXT(partial));
    if (kg_files_close(fd) && !store->failure && rename(partial, file) == 0 &&
        kg_files_sync(kg_path_folder(arena, partial)))
        return KG_OK;
    kg_error_set(err, "writing %s: %s", file,
                 store->failure ? store->error.message : kg_arena_printf(arena, "%m"));
    unlink(partial);
    return KG_FAILED;
}
