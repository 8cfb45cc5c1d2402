#include "server/store/db/sql.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "server/store/db/search.h"

struct kg_value kg_sql_text_value(const char *text)
{
    return (struct kg_value){ text ? SQLITE_TEXT : SQLITE_NULL, .bytes = text };
}

struct kg_value kg_sql_unless(int64_t value, int64_t absent)
{
    return (struct kg_value){ value == absent ? SQLITE_NULL : SQLITE_INTEGER, .integer = value };
}

/* SQLite knows a full disk only by a failed write, and a full quota not at all. */
static bool lacks_room(int code)
{
    return (code == SQLITE_IOERR || code == SQLITE_CANTOPEN) &&
           (errno == ENOSPC || errno == EDQUOT || errno == EFBIG);
}

static void note_failure(struct kg_store *store, int code, const char *sql)
{
    if (code == SQLITE_OK || store->failure)
        return;
    store->failure = lacks_room(code) ? SQLITE_FULL : code;
    if (store->failure == SQLITE_FULL)
        kg_error_set(&store->error, "the disk is full");
    else
        kg_error_set(&store->error, "%s, in: %.80s", sqlite3_errmsg(store->connection->db), sql);
}

void kg_sql_connect(struct kg_store *store, const char *path, int flags)
{
    store->connection = kg_memory_alloc(1, sizeof *store->connection);
    errno = 0;
    note_failure(store,
                 sqlite3_open_v2(path, &store->connection->db, flags | SQLITE_OPEN_NOMUTEX, NULL),
                 "opening it");
    if (!store->failure)
        note_failure(store, kg_filter_register(store->connection->db), "opening it");
    kg_sql_set_patience(store, KG_SQL_PATIENT);
}

void kg_sql_set_patience(struct kg_store *store, int milliseconds)
{
    if (store->connection->db)
        sqlite3_busy_timeout(store->connection->db, milliseconds);
}

static struct kg_connection *connection_of(struct kg_store *store)
{
    if (!store->connection)
        store->connection = kg_pool_take_reader(store->pool);
    return store->connection;
}

void kg_sql_corrupt(struct kg_store *store, const char *what)
{
    if (store->failure)
        return;
    store->failure = SQLITE_CORRUPT;
    kg_error_set(&store->error, "the database is damaged: %s", what);
}

static int bind_value(sqlite3_stmt *statement, int index, const struct kg_value *value)
{
    switch (value->type) {
    case SQLITE_INTEGER:
        return sqlite3_bind_int64(statement, index, value->integer);
    case SQLITE_FLOAT:
        return sqlite3_bind_double(statement, index, value->real);
    case SQLITE_TEXT:
        return sqlite3_bind_text(statement, index, value->bytes, -1, SQLITE_STATIC);
    case SQLITE_BLOB:
        return sqlite3_bind_blob64(statement, index, value->size ? value->bytes : "", value->size,
                                   SQLITE_STATIC);
    default:
        return sqlite3_bind_null(statement, index);
    }
}

struct kg_query kg_sql_query(struct kg_store *store, const char *sql, const struct kg_value *values)
{
    struct kg_query query = { .store = store };

    if (store->failure)
        return query;
    struct kg_connection *connection = connection_of(store);
    void **slot = kg_map_slot(&connection->statements, &connection->arena, sql, strlen(sql));
    /* A query inside a loop over the same query needs a statement of its own. */
    query.cached = !*slot || !sqlite3_stmt_busy(*slot);
    query.statement = query.cached ? *slot : NULL;
    if (!query.statement)
        note_failure(store, sqlite3_prepare_v2(connection->db, sql, -1, &query.statement, NULL),
                     sql);
    if (query.cached)
        *slot = query.statement;
    for (int i = 0; values[i].type && !store->failure; i++)
        note_failure(store, bind_value(query.statement, i + 1, &values[i]), sql);
    return query;
}

bool kg_sql_next(struct kg_query *query)
{
    if (query->statement && !query->store->failure) {
        errno = 0;
        int code = sqlite3_step(query->statement);
        query->column = 0;
        if (code == SQLITE_ROW)
            return true;
        if (code != SQLITE_DONE)
            note_failure(query->store, code, sqlite3_sql(query->statement));
    }
    kg_sql_close(query);
    return false;
}

void kg_sql_close(struct kg_query *query)
{
    if (query->cached)
        sqlite3_reset(query->statement);
    else
        sqlite3_finalize(query->statement);
    query->statement = NULL;
}

int64_t kg_sql_execute(struct kg_store *store, const char *sql, const struct kg_value *values)
{
    struct kg_query query = kg_sql_query(store, sql, values);

    while (kg_sql_next(&query))
        continue;
    return store->failure ? 0 : sqlite3_changes64(store->connection->db);
}

int64_t kg_sql_insert(struct kg_store *store, const char *sql, const struct kg_value *values)
{
    return kg_sql_execute(store, sql, values) ? sqlite3_last_insert_rowid(store->connection->db)
                                              : 0;
}

int64_t kg_sql_select_int(struct kg_store *store, const char *sql, const struct kg_value *values)
{
    struct kg_query query = kg_sql_query(store, sql, values);
    int64_t value = kg_sql_next(&query) ? kg_sql_int(&query) : 0;

    kg_sql_close(&query);
    return value;
}

void kg_sql_script(struct kg_store *store, const char *sql)
{
    errno = 0;
    if (!store->failure)
        note_failure(store, sqlite3_exec(connection_of(store)->db, sql, NULL, NULL, NULL), sql);
}

static bool is_null(const struct kg_query *query)
{
    return sqlite3_column_type(query->statement, query->column) == SQLITE_NULL;
}

int64_t kg_sql_int(struct kg_query *query)
{
    return sqlite3_column_int64(query->statement, query->column++);
}

int64_t kg_sql_time(struct kg_query *query)
{
    bool absent = is_null(query);
    int64_t value = kg_sql_int(query);

    return absent ? KG_NO_TIME : value;
}

double kg_sql_real(struct kg_query *query)
{
    bool absent = is_null(query);
    double value = sqlite3_column_double(query->statement, query->column++);

    return absent ? NAN : value;
}

const char *kg_sql_text(struct kg_query *query, struct kg_arena *arena)
{
    const char *text = (const char *)sqlite3_column_text(query->statement, query->column++);
    return arena ? kg_arena_strdup(arena, text) : text;
}

const void *kg_sql_blob(struct kg_query *query, size_t *size)
{
    const void *bytes = sqlite3_column_blob(query->statement, query->column);

    *size = (size_t)sqlite3_column_bytes(query->statement, query->column++);
    return bytes;
}

struct kg_texts kg_sql_texts(struct kg_query rows, struct kg_arena *arena)
{
    struct kg_texts texts = { 0 };

    while (kg_sql_next(&rows))
        KG_PUSH(arena, &texts, kg_sql_text(&rows, arena));
    return texts;
}

const char *kg_sql_first_text(struct kg_query rows, struct kg_arena *arena)
{
    const char *text = kg_sql_next(&rows) ? kg_sql_text(&rows, arena) : NULL;

    kg_sql_close(&rows);
    return text;
}

void kg_sql_clause(struct kg_clauses *clauses, const char *sql, const struct kg_value *values)
{
    if (values->type == SQLITE_NULL)
        return;
    kg_buffer_puts(&clauses->sql, sql);
    for (; values->type; values++) {
        if (clauses->count + 1 == KG_COUNT(clauses->values))
            abort(); /* no input decides how many there are */
        clauses->values[clauses->count++] = *values;
    }
}

struct kg_query kg_sql_query_clauses(struct kg_store *store, struct kg_clauses *clauses)
{
    struct kg_query query = kg_sql_query(store, clauses->sql.data, clauses->values);

    kg_buffer_free(&clauses->sql);
    return query;
}
