#include "server/store/db/store.h"

#include <stdlib.h>

#include "server/background.h"
#include "server/store/db/sql.h"

struct kg_store *kg_store_acquire(struct kg_database *database)
{
    struct kg_store *store = kg_memory_alloc(1, sizeof *store);

    store->pool = kg_database_pool(database);
    return store;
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
    /* The next write, which may be a deletion, can then reuse the room that the WAL has. */
    if (connection == store->pool->writer && kg_store_is_full(store))
        sqlite3_wal_checkpoint(connection->db, NULL);
    kg_pool_give_back(store->pool, connection);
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
    /* The reader goes back first, so that a line of writers keeps no other reader waiting. */
    give_back(store);
    store->connection = kg_pool_take_writer(store->pool);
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
    struct kg_background *listener = store->wakes_webhooks ? store->pool->webhook_thread : NULL;
    if (listener)
        kg_background_wake(listener);
    store->wakes_webhooks = false;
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
