#include "server/trends/analyst.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

#include "server/log.h"
#include "server/trends/review.h"

/* Few enough that an upload hardly waits for the commit, nor a shutdown for the reading. */
enum { SERIES_AT_ONCE = 200, RETRY_SECONDS = 30 };

/* What is left to do is in the database, so a restart loses none of it. */
struct kg_analyst {
    struct kg_database *database;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    bool woken;
    atomic_bool stopping;
};

/* Returns the last series analysed, or 0 when there was none after that one. */
static int64_t analyse_after(struct kg_store *store, int64_t series)
{
    struct kg_arena arena = { 0 };

    kg_store_begin_read(store);
    struct kg_analyses analyses = kg_store_list_unanalysed(store, series, SERIES_AT_ONCE, &arena);
    for (size_t i = 0; i < analyses.count; i++)
        kg_review_series(store, &analyses.items[i], &arena);
    kg_store_commit(store);
    if (analyses.count)
        kg_store_keep_analyses(store, &analyses);
    series = analyses.count ? analyses.items[analyses.count - 1].series : 0;
    kg_arena_free(&arena);
    return series;
}

static bool analyse_all(struct kg_analyst *analyst)
{
    struct kg_store *store = kg_store_acquire(analyst->database);
    struct kg_error err;
    int64_t series = 0;

    do
        series = analyse_after(store, series);
    while (series && !analyst->stopping);
    if (kg_store_release(store, &err) == KG_OK)
        return true;
    kg_log("looking for change points: %s", err.message);
    return false;
}

static void rest(struct kg_analyst *analyst, bool must_retry)
{
    const struct timespec retry = { .tv_sec = kg_clock_now() + RETRY_SECONDS };
    int timed_out = 0;

    pthread_mutex_lock(&analyst->lock);
    while (!analyst->woken && !timed_out)
        timed_out = must_retry ? pthread_cond_timedwait(&analyst->changed, &analyst->lock, &retry)
                               : pthread_cond_wait(&analyst->changed, &analyst->lock);
    analyst->woken = false;
    pthread_mutex_unlock(&analyst->lock);
}

static void *work(void *argument)
{
    struct kg_analyst *analyst = argument;

    while (!analyst->stopping)
        rest(analyst, !analyse_all(analyst));
    return NULL;
}

struct kg_analyst *kg_analyst_start(struct kg_database *database)
{
    struct kg_analyst *analyst = kg_memory_alloc(1, sizeof *analyst);

    analyst->database = database;
    pthread_mutex_init(&analyst->lock, NULL);
    pthread_cond_init(&analyst->changed, NULL);
    if (pthread_create(&analyst->thread, NULL, work, analyst) != 0)
        kg_memory_exhausted();
    return analyst;
}

void kg_analyst_wake(struct kg_analyst *analyst)
{
    pthread_mutex_lock(&analyst->lock);
    analyst->woken = true;
    pthread_cond_signal(&analyst->changed);
    pthread_mutex_unlock(&analyst->lock);
}

void kg_analyst_stop(struct kg_analyst *analyst)
{
    if (!analyst)
        return;
    analyst->stopping = true;
    kg_analyst_wake(analyst);
    pthread_join(analyst->thread, NULL);
    pthread_cond_destroy(&analyst->changed);
    pthread_mutex_destroy(&analyst->lock);
    free(analyst);
}
