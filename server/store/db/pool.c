#include "server/store/db/pool.h"

#include <stdlib.h>

void kg_connection_close(struct kg_connection *connection)
{
    if (!connection)
        return;
    for (sqlite3_stmt *open; connection->db && (open = sqlite3_next_stmt(connection->db, NULL));)
        sqlite3_finalize(open);
    sqlite3_close(connection->db);
    kg_arena_free(&connection->arena);
    free(connection);
}

void kg_pool_init(struct kg_pool *pool)
{
    *pool = (struct kg_pool){ .writer = NULL };
    pthread_cond_init(&pool->written, NULL);
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->returned, NULL);
}

void kg_pool_add(struct kg_pool *pool, struct kg_connection *connection)
{
    if (pool->writer)
        kg_pool_give_back(pool, connection);
    else
        pool->writer = connection;
}

void kg_pool_close(struct kg_pool *pool)
{
    while (pool->idle)
        kg_connection_close(kg_pool_take_reader(pool));
    kg_connection_close(pool->writer);
    pthread_cond_destroy(&pool->written);
    pthread_mutex_destroy(&pool->lock);
    pthread_cond_destroy(&pool->returned);
}

struct kg_connection *kg_pool_take_reader(struct kg_pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    while (!pool->idle)
        pthread_cond_wait(&pool->returned, &pool->lock);
    struct kg_connection *reader = pool->idle;
    pool->idle = reader->next_idle;
    pthread_mutex_unlock(&pool->lock);
    return reader;
}

struct kg_connection *kg_pool_take_writer(struct kg_pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    for (uint64_t ticket = pool->next_ticket++; ticket != pool->ticket_served;)
        pthread_cond_wait(&pool->written, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
    return pool->writer;
}

void kg_pool_give_back(struct kg_pool *pool, struct kg_connection *connection)
{
    pthread_mutex_lock(&pool->lock);
    if (connection == pool->writer) {
        pool->ticket_served++;
        pthread_cond_broadcast(&pool->written);
    } else {
        connection->next_idle = pool->idle;
        pool->idle = connection;
        pthread_cond_signal(&pool->returned);
    }
    pthread_mutex_unlock(&pool->lock);
}
