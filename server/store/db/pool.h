/* The open connections to a database: one that writes, and a few that read. */
#ifndef KG_STORE_DB_POOL_H
#define KG_STORE_DB_POOL_H

#include <pthread.h>
#include <sqlite3.h>

#include "validators/base/map.h"

struct kg_connection {
    struct kg_connection *next_idle;
    sqlite3 *db;
    struct kg_arena arena;
    struct kg_map statements;
};

struct kg_pool {
    struct kg_connection *writer;
    struct kg_background *_Atomic webhook_thread; /* or NULL */

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t returned, written;
    /* Writers draw tickets, so that one who writes in many short turns cannot starve the others. */
    uint64_t next_ticket, ticket_served;
    struct kg_connection *idle;
};

/* It takes NULL. */
void kg_connection_close(struct kg_connection *connection);

void kg_pool_init(struct kg_pool *pool);
/* The first connection that is added becomes the writer. The pool closes them all. */
void kg_pool_add(struct kg_pool *pool, struct kg_connection *connection);
void kg_pool_close(struct kg_pool *pool);

/* Each waits until one is free. */
struct kg_connection *kg_pool_take_reader(struct kg_pool *pool);
struct kg_connection *kg_pool_take_writer(struct kg_pool *pool);
void kg_pool_give_back(struct kg_pool *pool, struct kg_connection *connection);

#endif
