#include <inttypes.h>
#include <unistd.h>

#include "server/log.h"
#include "server/store/db/private.h"
#include "validators/base/asset.h"

extern const struct kg_asset kg_migrations[];

/* The bytes spell "KGat". */
enum { APPLICATION_ID = 0x4b476174 };

static int64_t newest_version(void)
{
    int64_t count = 0;

    while (kg_migrations[count].name)
        count++;
    return count;
}

static int64_t version_of(struct kg_store *store)
{
    return KG_SELECT_INT(store, "PRAGMA user_version", NO_VALUES);
}

enum kg_result kg_migrate_version(const char *path, int64_t *version, struct kg_arena *arena,
                                  struct kg_error *err)
{
    struct kg_store probe = { 0 };

    /* Looking at the file must not change it. A writer would fold an old WAL into it, and a reader
     * would leave a new WAL behind. */
    bool has_wal = access(kg_arena_printf(arena, "%s-wal", path), F_OK) == 0;
    kg_sql_connect(&probe, path, has_wal ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE);
    kg_sql_script(&probe, "BEGIN");
    *version = version_of(&probe);
    bool is_ours = KG_SELECT_INT(&probe, "PRAGMA application_id", NO_VALUES) == APPLICATION_ID;
    bool is_empty = !KG_SELECT_INT(&probe, "SELECT count(*) FROM sqlite_schema", NO_VALUES);
    kg_connection_close(probe.connection);
    if (probe.failure)
        return kg_error_set(err, "%s", sqlite3_errstr(probe.failure));
    if (*version > newest_version())
        return kg_error_set(err,
                            "a newer kernelgate wrote it (format %" PRId64
                            "; this one reads up to %" PRId64 "). Upgrade, or restore a backup",
                            *version, newest_version());
    if (*version < 0 || (!is_ours && (!is_empty || *version != 0)))
        return kg_error_set(err, "it is not a kernelgate database");
    return KG_OK;
}

static enum kg_result lock_and_back_up(struct kg_store *store, const char *backup,
                                       struct kg_arena *arena, struct kg_error *err)
{
    /* Migrating needs the database alone, or `kernelgated token` could change the tables under an
     * older daemon. */
    kg_sql_set_patience(store, KG_SQL_MOMENT);
    kg_sql_script(store, "PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT");
    if (store->failure == SQLITE_BUSY)
        return kg_error_set(err, "it must be migrated, but is in use; stop the older kernelgated");
    return kg_snapshot_write(store, backup, arena, err);
}

/* Foreign keys are off, so that rebuilding a table deletes nothing that refers to it. */
static enum kg_result apply(struct kg_store *store, struct kg_arena *arena, struct kg_error *err)
{
    kg_sql_script(store, "PRAGMA synchronous = FULL; PRAGMA foreign_keys = OFF; BEGIN IMMEDIATE");
    for (int64_t next = version_of(store); next < newest_version(); next++)
        kg_sql_script(store, kg_migrations[next].bytes);
    if (KG_SELECT_INT(store, "SELECT 1 FROM pragma_foreign_key_check", NO_VALUES))
        kg_sql_corrupt(store, "a row refers to one that is missing");
    kg_sql_script(store, kg_arena_printf(arena,
                                         "PRAGMA application_id = %d;"
                                         "PRAGMA user_version = %" PRId64 "; COMMIT",
                                         APPLICATION_ID, newest_version()));
    return store->failure ? kg_error_set(err, "migrating it: %s", store->error.message) : KG_OK;
}

enum kg_result kg_migrate(const char *path, struct kg_arena *arena, struct kg_error *err)
{
    struct kg_store store = { 0 };
    int64_t version;
    enum kg_result result = kg_migrate_version(path, &version, arena, err);

    if (result != KG_OK || version == newest_version())
        return result;
    const char *backup = kg_arena_printf(arena, "%s.v%" PRId64 ".bak", path, version);
    kg_sql_connect(&store, path, SQLITE_OPEN_READWRITE);
    if (version == 0) /* it can only be chosen while the database is empty */
        kg_sql_script(&store, "PRAGMA auto_vacuum = INCREMENTAL");
    else
        result = lock_and_back_up(&store, backup, arena, err);
    if (result == KG_OK)
        result = apply(&store, arena, err);
    if (result == KG_OK && version > 0)
        kg_log("migrated the database from format %" PRId64 " to %" PRId64 "; the old one is %s",
               version, newest_version(), backup);
    kg_connection_close(store.connection);
    return result;
}
