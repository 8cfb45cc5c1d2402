/* How the files of server/store run SQL. Statements are prepared once per connection. */
#ifndef KG_STORE_DB_SQL_H
#define KG_STORE_DB_SQL_H

#include "server/store/db/pool.h"
#include "validators/base/buffer.h"
#include "validators/base/clock.h"
#include "validators/base/text.h"

struct kg_store {
    struct kg_pool *pool;             /* NULL with kg_sql_connect */
    struct kg_connection *connection; /* NULL until a query needs one */
    int failure;                      /* SQLite's code, or SQLITE_OK */
    struct kg_error error;
    bool wakes_webhooks; /* its transaction has added an event, or changed when a waiver expires */
};

/* Gives a zeroed store a new connection, even if that fails. */
void kg_sql_connect(struct kg_store *store, const char *path, int flags);

/* How long a connection waits for another process, such as `kernelgated token` or a backup. */
enum { KG_SQL_PATIENT = 30000, KG_SQL_MOMENT = 500 };
void kg_sql_set_patience(struct kg_store *store, int milliseconds);

/* A value to bind. It is borrowed until the query's last row. */
struct kg_value {
    int type; /* SQLite's; 0 ends a list */
    int64_t integer;
    double real;
    const void *bytes;
    size_t size;
};

#define INT(value) ((struct kg_value){ SQLITE_INTEGER, .integer = (int64_t)(value) })
#define REAL(value) ((struct kg_value){ SQLITE_FLOAT, .real = (value) }) /* NaN binds NULL */
#define BLOB(start, length) ((struct kg_value){ SQLITE_BLOB, .bytes = (start), .size = (length) })
#define TEXT(value) kg_sql_text_value(value)           /* NULL binds NULL */
#define ID(value) kg_sql_unless((value), 0)            /* 0 binds NULL */
#define TIME(value) kg_sql_unless((value), KG_NO_TIME) /* KG_NO_TIME binds NULL */
#define NO_VALUES ((struct kg_value){ 0 })

struct kg_value kg_sql_text_value(const char *text);
struct kg_value kg_sql_unless(int64_t value, int64_t absent);

struct kg_query {
    struct kg_store *store;
    sqlite3_stmt *statement;
    int column; /* the next to be read */
    bool cached;
};

#define KG_VALUES(...) ((const struct kg_value[]){ __VA_ARGS__, { 0 } })
#define KG_QUERY(store, sql, ...) kg_sql_query(store, sql, KG_VALUES(__VA_ARGS__))
/* Runs a statement to its end, and gives the number of rows that it changed. */
#define KG_EXECUTE(store, sql, ...) kg_sql_execute(store, sql, KG_VALUES(__VA_ARGS__))
/* Gives the new row's id. */
#define KG_INSERT(store, sql, ...) kg_sql_insert(store, sql, KG_VALUES(__VA_ARGS__))
/* The first row's first column; 0 for NULL or no row. */
#define KG_SELECT_INT(store, sql, ...) kg_sql_select_int(store, sql, KG_VALUES(__VA_ARGS__))

struct kg_query kg_sql_query(struct kg_store *store, const char *sql,
                             const struct kg_value *values);
int64_t kg_sql_execute(struct kg_store *store, const char *sql, const struct kg_value *values);
int64_t kg_sql_insert(struct kg_store *store, const char *sql, const struct kg_value *values);
int64_t kg_sql_select_int(struct kg_store *store, const char *sql, const struct kg_value *values);
/* Several statements, with no values. */
void kg_sql_script(struct kg_store *store, const char *sql);
/* For stored data that makes no sense. */
void kg_sql_corrupt(struct kg_store *store, const char *what);

/* Moves to the next row. After the last it closes the query; to stop sooner, call kg_sql_close. */
bool kg_sql_next(struct kg_query *query);
void kg_sql_close(struct kg_query *query);

/* Each reads the next column, so give each a statement of its own: C does not order the parts
 * of an initialiser or of a call. */
int64_t kg_sql_int(struct kg_query *query);
int64_t kg_sql_time(struct kg_query *query); /* KG_NO_TIME for NULL */
double kg_sql_real(struct kg_query *query);  /* NaN for NULL */
/* NULL for NULL. With a NULL arena the text is borrowed until the next row. */
const char *kg_sql_text(struct kg_query *query, struct kg_arena *arena);
const void *kg_sql_blob(struct kg_query *query, size_t *size); /* borrowed until the next row */

/* The first column of every row, and of the first row or else NULL. Each closes the query. */
struct kg_texts kg_sql_texts(struct kg_query rows, struct kg_arena *arena);
const char *kg_sql_first_text(struct kg_query rows, struct kg_arena *arena);

/* A query put together from constant pieces, so that a filter that is not set costs no index. */
struct kg_clauses {
    struct kg_buffer sql;
    struct kg_value values[24];
    size_t count;
};

/* Appends a piece with a ? for each value; it is left out if its first value is NULL. */
#define KG_CLAUSE(clauses, sql, ...) kg_sql_clause(clauses, sql, KG_VALUES(__VA_ARGS__))
void kg_sql_clause(struct kg_clauses *clauses, const char *sql, const struct kg_value *values);
/* Frees the clauses' text. */
struct kg_query kg_sql_query_clauses(struct kg_store *store, struct kg_clauses *clauses);

#endif
