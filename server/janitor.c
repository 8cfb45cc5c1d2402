#include "server/janitor.h"

#include <inttypes.h>
#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "server/log.h"
#include "server/store/retention.h"
#include "validators/base/clock.h"
#include "validators/base/text.h"

enum { SECONDS_A_DAY = 86400, ROUND_MILLISECONDS = 3600 * 1000, RETRY_MILLISECONDS = 60 * 1000 };

/* Uploads wait while a batch is written, and get their turn in the pause after it. */
enum { RUNS_AT_ONCE = 200, SCOPES_AT_ONCE = 20, PAUSE_MILLISECONDS = 20 };

struct kg_janitor {
    struct kg_database *database;
    int64_t keep_days;
    pthread_t thread;
    int stop; /* an eventfd */
};

/* False once the daemon is stopping. */
static bool rest(const struct kg_janitor *janitor, int milliseconds)
{
    return poll(&(struct pollfd){ .fd = janitor->stop, .events = POLLIN }, 1, milliseconds) <= 0;
}

static void retire_all(const struct kg_janitor *janitor, struct kg_store *store,
                       size_t (*retire)(struct kg_store *, int64_t, size_t), size_t batch,
                       const char *what)
{
    int64_t before = kg_clock_now() - janitor->keep_days * SECONDS_A_DAY;
    size_t total = 0, count;

    do
        total += count = retire(store, before, batch);
    while (count == batch && rest(janitor, PAUSE_MILLISECONDS));
    if (total > 0)
        kg_log("removed %zu old %s%s (--keep-days %" PRId64 ")", total, what, kg_text_plural(total),
               janitor->keep_days);
}

static bool tidy(const struct kg_janitor *janitor)
{
    struct kg_store *store = kg_store_acquire(janitor->database);
    struct kg_error err;

    if (janitor->keep_days) {
        retire_all(janitor, store, kg_store_retire_runs, RUNS_AT_ONCE, "run");
        retire_all(janitor, store, kg_store_retire_pull_requests, SCOPES_AT_ONCE,
                   "pull-request scope");
    }
    if (kg_store_shrink(store)) {
        while (rest(janitor, PAUSE_MILLISECONDS) && kg_store_shrink(store))
            continue;
        kg_store_empty_wal(store);
    }
    if (kg_store_release(store, &err) == KG_OK)
        return true;
    kg_log("tidying the database: %s", err.message);
    return false;
}

static void *work(void *janitor)
{
    while (rest(janitor, tidy(janitor) ? ROUND_MILLISECONDS : RETRY_MILLISECONDS))
        continue;
    return NULL;
}

struct kg_janitor *kg_janitor_start(struct kg_database *database, int64_t keep_days)
{
    struct kg_janitor *janitor = kg_memory_alloc(1, sizeof *janitor);

    *janitor = (struct kg_janitor){ database, keep_days, .stop = eventfd(0, EFD_CLOEXEC) };
    if (janitor->stop < 0 || pthread_create(&janitor->thread, NULL, work, janitor) != 0)
        kg_memory_exhausted();
    return janitor;
}

void kg_janitor_stop(struct kg_janitor *janitor)
{
    eventfd_write(janitor->stop, 1);
    pthread_join(janitor->thread, NULL);
    close(janitor->stop);
    free(janitor);
}
