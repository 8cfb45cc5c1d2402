#include "server/store/migrate.h"

#include <inttypes.h>
#include <unistd.h>

#include "server/store/sql.h"
#include "validators/base/asset.h"

extern const struct kg_asset kg_migrations[];

/* "KGat" */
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

enum kg_result kg_migrate_admits(const char *path, struct kg_error *err)
{
    struct kg_store probe = { 0 };
    enum kg_result result = KG_OK;

    if (access(path, F_OK) != 0)
        return KG_OK;
    sqlite3_open_v2(path, &probe.db, SQLITE_OPEN_READONLY, NULL);
    sqlite3_busy_timeout(probe.db, 5000);
    int64_t version = version_of(&probe);
    bool is_ours = KG_SELECT_INT(&probe, "PRAGMA application_id", NO_VALUES) == APPLICATION_ID;
    bool is_empty = !KG_SELECT_INT(&probe, "SELECT count(*) FROM sqlite_schema", NO_VALUES);
    if (probe.failure)
        result = kg_error_set(err, "%s", sqlite3_errstr(probe.failure));
    else if (version > newest_version())
        result = kg_error_set(err,
                              "a newer kernelgate wrote it (format %" PRId64
                              "; this one reads up to %" PRId64 "). Upgrade, or restore a backup",
                              version, newest_version());
    else if (version < 0 || (!is_ours && (!is_empty || version != 0)))
        result = kg_error_set(err, "it is not a kernelgate database");
    for (sqlite3_stmt *statement; (statement = sqlite3_next_stmt(probe.db, NULL));)
        sqlite3_finalize(statement);
    sqlite3_close(probe.db);
    kg_arena_free(&probe.arena);
    return result;
}

void kg_migrate(struct kg_store *store, const char *path)
{
    int64_t version = version_of(store);
    struct kg_arena arena = { 0 };

    /* This can only be chosen while the database is empty. */
    if (version == 0)
        kg_sql_script(store, "PRAGMA auto_vacuum = INCREMENTAL");
    /* A restored backup is not in WAL mode yet. */
    kg_sql_script(store, "PRAGMA journal_mode = WAL");
    if (version == newest_version())
        return;
    if (version > 0) {
        const char *backup = kg_arena_printf(&arena, "%s.v%" PRId64 ".bak", path, version);
        unlink(backup);
        KG_EXECUTE(store, "VACUUM INTO ?", TEXT(backup));
    }
    kg_store_begin_write(store);
    for (int64_t next = version_of(store); next < newest_version(); next++)
        kg_sql_script(store, kg_migrations[next].bytes);
    kg_sql_script(
        store, kg_arena_printf(&arena, "PRAGMA application_id = %d; PRAGMA user_version = %" PRId64,
                               APPLICATION_ID, newest_version()));
    kg_store_commit(store);
    kg_arena_free(&arena);
}
