#include "server/store/store.h"

#include <stdlib.h>

#include "server/store/migrate.h"
#include "server/store/sql.h"
#include "validators/base/path.h"

/* Each holds a page cache, so those that a burst opened are closed again. */
enum { MAX_IDLE = 4 };

/* Only another process, such as `kernelgated token`, is ever waited for this way. */
enum { BUSY_MILLISECONDS = 30000 };

struct kg_database {
    struct kg_arena arena;
    const char *path;
    pthread_mutex_t writer;
    pthread_mutex_t lock; /* guards the idle connections */
    struct kg_store *idle;
    size_t idle_count;
};

static struct kg_store *connect_to(struct kg_database *database)
{
    const int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX;
    struct kg_store *store = kg_memory_alloc(1, sizeof *store);

    store->database = database;
    store->failure = sqlite3_open_v2(database->path, &store->db, flags, NULL);
    if (store->failure)
        kg_error_set(&store->error, "%s", sqlite3_errstr(store->failure));
    else
        sqlite3_busy_timeout(store->db, BUSY_MILLISECONDS);
    kg_sql_script(store, "PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;"
                         "PRAGMA journal_size_limit = 8388608; PRAGMA temp_store = MEMORY");
    return store;
}

static void disconnect(struct kg_store *store)
{
    for (sqlite3_stmt *statement; store->db && (statement = sqlite3_next_stmt(store->db, NULL));)
        sqlite3_finalize(statement);
    sqlite3_close(store->db);
    kg_arena_free(&store->arena);
    free(store);
}

struct kg_database *kg_database_open(const char *folder, struct kg_error *err)
{
    struct kg_database *database = kg_memory_alloc(1, sizeof *database);

    database->path = kg_path_join(&database->arena, folder, "kernelgate.db");
    pthread_mutex_init(&database->writer, NULL);
    pthread_mutex_init(&database->lock, NULL);
    if (kg_migrate_admits(database->path, err) == KG_OK) {
        struct kg_store *store = kg_store_acquire(database);
        kg_migrate(store, database->path);
        if (kg_store_release(store, err) == KG_OK)
            return database;
    }
    kg_error_set(err, "opening %s: %s", database->path, err->message);
    kg_database_close(database);
    return NULL;
}

void kg_database_close(struct kg_database *database)
{
    if (!database)
        return;
    while (database->idle) {
        struct kg_store *store = database->idle;
        database->idle = store->next_idle;
        disconnect(store);
    }
    pthread_mutex_destroy(&database->writer);
    pthread_mutex_destroy(&database->lock);
    kg_arena_free(&database->arena);
    free(database);
}

struct kg_store *kg_store_acquire(struct kg_database *database)
{
    pthread_mutex_lock(&database->lock);
    struct kg_store *store = database->idle;
    if (store) {
        database->idle = store->next_idle;
        database->idle_count--;
    }
    pthread_mutex_unlock(&database->lock);
    return store ? store : connect_to(database);
}

static void end_transaction(struct kg_store *store)
{
    for (sqlite3_stmt *open = NULL; store->db && (open = sqlite3_next_stmt(store->db, open));)
        sqlite3_reset(open);
    if (store->db && !sqlite3_get_autocommit(store->db))
        sqlite3_exec(store->db, "ROLLBACK", NULL, NULL, NULL);
    if (store->writing)
        pthread_mutex_unlock(&store->database->writer);
    store->writing = false;
}

enum kg_result kg_store_release(struct kg_store *store, struct kg_error *err)
{
    struct kg_database *database = store->database;
    int failure = store->failure;

    end_transaction(store);
    if (failure)
        *err = store->error;
    /* On a full disk, reads go on only while some connection keeps the WAL index open. */
    bool reusable = !failure || failure == SQLITE_FULL;
    store->failure = SQLITE_OK;

    pthread_mutex_lock(&database->lock);
    bool kept = reusable && database->idle_count < MAX_IDLE;
    if (kept) {
        store->next_idle = database->idle;
        database->idle = store;
        database->idle_count++;
    }
    pthread_mutex_unlock(&database->lock);
    if (!kept)
        disconnect(store);
    return failure ? KG_FAILED : KG_OK;
}

const char *kg_store_failure(const struct kg_store *store)
{
    return store->failure ? store->error.message : NULL;
}

bool kg_store_is_full(const struct kg_store *store)
{
    return store->failure == SQLITE_FULL;
}

void kg_store_begin_read(struct kg_store *store)
{
    KG_EXECUTE(store, "BEGIN", NO_VALUES);
}

void kg_store_begin_write(struct kg_store *store)
{
    pthread_mutex_lock(&store->database->writer);
    store->writing = true;
    KG_EXECUTE(store, "BEGIN IMMEDIATE", NO_VALUES);
}

bool kg_store_commit(struct kg_store *store)
{
    KG_EXECUTE(store, "COMMIT", NO_VALUES);
    end_transaction(store);
    return !store->failure;
}
