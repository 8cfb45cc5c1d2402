#include "server/data_dir.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "server/files.h"
#include "server/log.h"
#include "server/store/runs/tokens.h"
#include "validators/base/clock.h"
#include "validators/base/path.h"

const char *kg_data_dir_find(const char *path, struct kg_arena *arena, struct kg_error *err)
{
    const char *file = kg_path_join(arena, path, KG_DATABASE_NAME);
    char resolved[PATH_MAX];

    if (access(file, R_OK) == 0 && realpath(path, resolved))
        return kg_arena_strdup(arena, resolved);
    if (errno == ENOENT)
        kg_error_set(err, "there is no %s; give the --data-dir of a daemon that has run", file);
    else
        kg_error_set(err, "opening %s: %m", file);
    return NULL;
}

static const char *make_folder(const char *path, struct kg_arena *arena, struct kg_error *err)
{
    char resolved[PATH_MAX];

    /* History and uploads are for the daemon's user alone. */
    umask(077);
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));)
        mkdir(kg_arena_strndup(arena, path, (size_t)(slash - path)), 0700);
    bool made = mkdir(path, 0700) == 0;
    if ((!made && errno != EEXIST) || !realpath(path, resolved)) {
        kg_error_set(err, "making the data folder %s: %m", path);
        return NULL;
    }
    if (made)
        kg_files_sync(kg_path_folder(arena, resolved));
    return kg_arena_strdup(arena, resolved);
}

const char *kg_data_dir_claim(const char *path, int *lock, struct kg_arena *arena,
                              struct kg_error *err)
{
    const char *folder = make_folder(path, arena, err);

    if (!folder)
        return NULL;
    *lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (*lock < 0) {
        kg_error_set(err, "opening the data folder %s: %m", path);
        return NULL;
    }
    /* After a kill, a worker that was just being started holds the old lock for a moment. */
    for (int tries = 0; flock(*lock, LOCK_EX | LOCK_NB) != 0; tries++) {
        if (tries == 20) {
            kg_error_set(err, "another kernelgated is using %s", path);
            close(*lock);
            return NULL;
        }
        usleep(25000);
    }
    return folder;
}

enum kg_result kg_data_dir_issue_token(const char *folder, struct kg_database *database,
                                       struct kg_error *err)
{
    struct kg_store *store = kg_store_acquire(database);
    struct kg_arena arena = { 0 };
    enum kg_result result = KG_OK;

    if (!kg_store_has_initial_token(store) && !kg_store_failure(store)) {
        const char *path = kg_path_join(&arena, folder, "admin.token");
        const char *secret = kg_token_generate(&arena);
        /* The file is written first, since a token that is only stored would lock everyone out. */
        unlink(path);
        if (kg_files_create(path, kg_arena_printf(&arena, "%s\n", secret)) &&
            kg_files_sync(folder)) {
            struct kg_api_token token = {
                .name = "admin", .role = KG_ADMIN, .initial = true, .expires = KG_NO_TIME
            };
            kg_store_add_token(store, &token, secret);
            kg_log("the admin token is in %s", path);
        } else {
            result = kg_error_set(err, "writing %s: %m", path);
        }
    }
    kg_arena_free(&arena);
    return kg_store_release(store, err) == KG_OK ? result : KG_FAILED;
}
