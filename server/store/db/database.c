#include "server/store/db/database.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#include "server/store/db/private.h"

/* The readers are all opened at the start and stay open. Memory and descriptors then do not follow
 * the number of clients, and reads go on when the disk has no room for a new WAL index. */
enum { READERS = 12 };

struct kg_database {
    struct kg_arena arena;
    const char *path;
    int file; /* Closed last: closing any descriptor of the file drops SQLite's locks on it. */
    struct kg_pool pool;
};

static enum kg_result open_connections(struct kg_database *database, struct kg_error *err)
{
    /* A restored backup is not in WAL mode yet. */
    static const char settings[] =
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;"
        "PRAGMA journal_size_limit = 8388608; PRAGMA temp_store = MEMORY; PRAGMA user_version";
    struct kg_store store = { 0 };

    for (size_t i = 0; i <= READERS && !store.failure; i++) {
        kg_sql_connect(&store, database->path, SQLITE_OPEN_READWRITE);
        kg_sql_script(&store, settings);
        kg_pool_add(&database->pool, store.connection);
    }
    return store.failure ? kg_error_set(err, "%s", store.error.message) : KG_OK;
}

/* Processes take turns to open it, since SQLite does not wait to switch to WAL, and a second
 * migration would replace the backup of the first. */
static enum kg_result open_in_turn(struct kg_database *database, struct kg_error *err)
{
    database->file = open(database->path, O_RDONLY | O_CREAT | O_CLOEXEC, 0600);
    if (database->file < 0 || flock(database->file, LOCK_EX) != 0)
        return kg_error_set(err, "%m");
    enum kg_result result = kg_migrate(database->path, &database->arena, err);
    if (result == KG_OK)
        result = open_connections(database, err);
    flock(database->file, LOCK_UN);
    return result;
}

struct kg_database *kg_database_open(const char *folder, struct kg_error *err)
{
    struct kg_database *database = kg_memory_alloc(1, sizeof *database);

    database->path = kg_arena_printf(&database->arena, "%s/" KG_DATABASE_NAME, folder);
    kg_pool_init(&database->pool);
    if (open_in_turn(database, err) == KG_OK)
        return database;
    kg_error_set(err, "opening %s: %s", database->path, err->message);
    kg_database_close(database);
    return NULL;
}

void kg_database_close(struct kg_database *database)
{
    if (!database)
        return;
    kg_pool_close(&database->pool);
    if (database->file >= 0)
        close(database->file);
    kg_arena_free(&database->arena);
    free(database);
}

struct kg_pool *kg_database_pool(struct kg_database *database)
{
    return &database->pool;
}

void kg_database_wake_on_events(struct kg_database *database, struct kg_background *thread)
{
    database->pool.webhook_thread = thread;
}
