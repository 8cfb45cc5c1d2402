/* A store is one thread's use of the database. A failure is sticky: after one, queries give no
 * rows, a commit rolls back, and kg_store_failure says what happened. So store functions return
 * what they found, and whoever took the connection looks for a failure once, before using any
 * result. */
#ifndef KG_STORE_DB_STORE_H
#define KG_STORE_DB_STORE_H

#include "server/store/db/database.h"
#include "validators/base/arena.h"

struct kg_store;

/* Never NULL. From a query until kg_store_commit or kg_store_release a store holds one of a few
 * connections, so a thread has one store at a time, and waits for nothing else meanwhile. */
struct kg_store *kg_store_acquire(struct kg_database *database);
/* Rolls back what is open. Fails if anything did since kg_store_acquire. */
enum kg_result kg_store_release(struct kg_store *store, struct kg_error *err);

/* NULL while all is well. */
const char *kg_store_failure(const struct kg_store *store);
bool kg_store_is_full(const struct kg_store *store);

/* Until kg_store_commit, every query sees one state of the database. */
void kg_store_begin_read(struct kg_store *store);
/* Waits its turn to be the one writer. Every change is made between this and kg_store_commit. */
void kg_store_begin_write(struct kg_store *store);
/* True once the changes are on disk. */
bool kg_store_commit(struct kg_store *store);
/* Moves the WAL into the database's file and cuts both to size, unless a reader is in the way. */
void kg_store_empty_wal(struct kg_store *store);

/* Which part of a list to give. A page starts after the row that the cursor stands for. */
struct kg_page {
    size_t limit;
    bool has_cursor;
    int64_t cursor[2];
};

#endif
