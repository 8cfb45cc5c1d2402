#include "server/cleanup.h"

#include <inttypes.h>

#include "server/daemon.h"
#include "server/log.h"
#include "server/store/history/projects.h"
#include "server/store/history/retention.h"
#include "server/store/history/sweep.h"
#include "server/store/state/events.h"
#include "validators/base/clock.h"
#include "validators/base/text.h"

enum { SECONDS_A_DAY = 86400, ROUND_SECONDS = 3600, RETRY_SECONDS = 60 };

/* An event that a webhook has not taken by then is dropped. */
enum { EVENT_DAYS = 7 };

/* Uploads wait while a batch is written, and get their turn in the pause after it. */
static const double pause_seconds = 0.02;

static void retire_all(struct kg_background *thread, struct kg_store *store, int64_t keep_days,
                       size_t (*retire)(struct kg_store *, int64_t), const char *what)
{
    int64_t before = kg_clock_now() - keep_days * SECONDS_A_DAY;
    size_t total = 0, count;

    do
        total += count = retire(store, before);
    while (count > 0 && kg_background_pause(thread, pause_seconds));
    if (total > 0)
        kg_log("removed %zu old %s%s (--keep-days %" PRId64 ")", total, what, kg_text_plural(total),
               keep_days);
}

double kg_cleanup_round(struct kg_background *thread, void *context)
{
    const struct kg_daemon *daemon = context;
    struct kg_store *store = kg_store_acquire(daemon->database);
    int64_t keep_days = daemon->config->keep_days;
    struct kg_error err;

    if (keep_days) {
        retire_all(thread, store, keep_days, kg_store_retire_runs, "run");
        retire_all(thread, store, keep_days, kg_store_retire_pull_requests, "pull-request scope");
    }
    while (kg_store_continue_removal(store, NULL) && kg_background_pause(thread, pause_seconds))
        continue;
    kg_store_drop_webhook_events(store, kg_clock_now() - EVENT_DAYS * (int64_t)SECONDS_A_DAY);
    kg_store_sweep(store);
    if (kg_store_shrink(store)) {
        while (kg_background_pause(thread, pause_seconds) && kg_store_shrink(store))
            continue;
        kg_store_empty_wal(store);
    }
    if (kg_store_release(store, &err) == KG_OK)
        return ROUND_SECONDS;
    kg_log("tidying the database: %s", err.message);
    return RETRY_SECONDS;
}
