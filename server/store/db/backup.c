#include "server/store/db/backup.h"

#include <sys/stat.h>
#include <unistd.h>

#include "server/store/db/database.h"
#include "server/store/db/private.h"
#include "validators/base/path.h"
#include "validators/base/text.h"

/* An earlier backup may be replaced, but no part of a data folder, and no device. */
static enum kg_result require_replaceable(const char *file, struct kg_arena *arena,
                                          struct kg_error *err)
{
    const char *name = kg_path_name(file);
    struct stat status;

    if (kg_text_starts_with(name, KG_DATABASE_NAME "-") ||
        access(kg_arena_printf(arena, "%s-wal", file), F_OK) == 0)
        return kg_error_set(err, "%s belongs to a database that is in use", file);
    if (lstat(file, &status) != 0)
        return KG_OK;
    if (!S_ISREG(status.st_mode))
        return kg_error_set(err, "%s is not a plain file", file);
    if (kg_text_equal(name, KG_DATABASE_NAME))
        return kg_error_set(err, "%s may be a daemon's database; choose another name", file);
    return KG_OK;
}

enum kg_result kg_backup_folder(const char *folder, const char *file, struct kg_arena *arena,
                                struct kg_error *err)
{
    const char *path = kg_path_join(arena, folder, KG_DATABASE_NAME);
    struct kg_store store = { 0 };
    int64_t version;

    if (kg_migrate_version(kg_snapshot_plain_path(path, arena), &version, arena, err) != KG_OK)
        return kg_error_set(err, "opening %s: %s", path, err->message);
    if (version == 0)
        return kg_error_set(err, "%s is empty", path);
    if (require_replaceable(file, arena, err) != KG_OK)
        return KG_FAILED;
    kg_sql_connect(&store, kg_snapshot_plain_path(path, arena), SQLITE_OPEN_READWRITE);
    enum kg_result result = kg_snapshot_write(&store, file, arena, err);
    kg_connection_close(store.connection);
    return result;
}
