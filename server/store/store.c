#include "server/store/store.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#include "server/store/migrate.h"
#include "server/store/sql.h"

/* All are opened at the start and stay open. Memory and descriptors then do not follow the number
 * of clients, and reads go on when the disk has no room for a new WAL index. */
enum { READERS = 12 };

struct kg_database {
    struct kg_arena arena;
    const char *path;
    int file; /* Closed last: closing any descriptor of the file drops SQLite's locks on it. */
    pthread_mutex_t writing;
    struct kg_connection *writer;

    pthread_mutex_t lock; /* guards the idle readers */
    pthread_cond_t returned;
    struct kg_connection *idle;
};

static void add_idle(struct kg_database *database, struct kg_connection *reader)
{
    pthread_mutex_lock(&database->lock);
    reader->next_idle = database->idle;
    database->idle = reader;
    pthread_cond_signal(&database->returned);
    pthread_mutex_unlock(&database->lock);
}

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
        if (database->writer)
            add_idle(database, store.connection);
        else
            database->writer = store.connection;
    }
    return store.failure ? kg_error_set(err, "%s", store.error.message) : KG_OK;
}

/* One process at a time: SQLite does not wait to switch to WAL, and a second migration would
 * replace the backup of the first. */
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
    pthread_mutex_init(&database->writing, NULL);
    pthread_mutex_init(&database->lock, NULL);
    pthread_cond_init(&database->returned, NULL);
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
    while (database->idle) {
        struct kg_connection *reader = database->idle;
        database->idle = reader->next_idle;
        kg_sql_disconnect(reader);
    }
    kg_sql_disconnect(database->writer);
    if (database->file >= 0)
        close(database->file);
    pthread_mutex_destroy(&database->writing);
    pthread_mutex_destroy(&database->lock);
    pthread_cond_destroy(&database->returned);
    kg_arena_free(&database->arena);
    free(database);
}

struct kg_store *kg_store_acquire(struct kg_database *database)
{
    struct kg_store *store = kg_memory_alloc(1, sizeof *store);

    store->database = database;
    return store;
}

struct kg_connection *kg_store_connection(struct kg_store *store)
{
    struct kg_database *database = store->database;

    if (store->connection)
        return store->connection;
    pthread_mutex_lock(&database->lock);
    while (!database->idle)
        pthread_cond_wait(&database->returned, &database->lock);
    store->connection = database->idle;
    database->idle = store->connection->next_idle;
    pthread_mutex_unlock(&database->lock);
    return store->connection;
}

static void give_back(struct kg_store *store)
{
    struct kg_connection *connection = store->connection;

    if (!connection)
        return;
    store->connection = NULL;
    for (sqlite3_stmt *open = NULL; (open = sqlite3_next_stmt(connection->db, open));)
        sqlite3_reset(open);
    if (!sqlite3_get_autocommit(connection->db))
        sqlite3_exec(connection->db, "ROLLBACK", NULL, NULL, NULL);
    if (connection != store->database->writer) {
        add_idle(store->database, connection);
        return;
    }
    /* The next write, which may be a deletion, can then reuse the room that the WAL has. */
    if (kg_store_is_full(store))
        sqlite3_wal_checkpoint(connection->db, NULL);
    pthread_mutex_unlock(&store->database->writing);
}

enum kg_result kg_store_release(struct kg_store *store, struct kg_error *err)
{
    int failure = store->failure;

    give_back(store);
    if (failure)
        *err = store->error;
    free(store);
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

static void take_writer(struct kg_store *store)
{
    /* First, so that a line of writers keeps no reader waiting. */
    give_back(store);
    pthread_mutex_lock(&store->database->writing);
    store->connection = store->database->writer;
}

void kg_store_begin_write(struct kg_store *store)
{
    take_writer(store);
    KG_EXECUTE(store, "BEGIN IMMEDIATE", NO_VALUES);
}

bool kg_store_commit(struct kg_store *store)
{
    KG_EXECUTE(store, "COMMIT", NO_VALUES);
    give_back(store);
    return !store->failure;
}

void kg_store_empty_wal(struct kg_store *store)
{
    take_writer(store);
    kg_sql_set_patience(store, KG_SQL_MOMENT);
    KG_EXECUTE(store, "PRAGMA wal_checkpoint(TRUNCATE)", NO_VALUES);
    kg_sql_set_patience(store, KG_SQL_PATIENT);
    give_back(store);
}
