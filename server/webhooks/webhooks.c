#include "server/webhooks/webhooks.h"

#include <curl/curl.h>
#include <inttypes.h>
#include <stdlib.h>

#include "server/background.h"
#include "server/log.h"
#include "server/metrics.h"
#include "server/store/state/events.h"
#include "server/store/state/state.h"
#include "server/webhooks/private.h"
#include "validators/base/clock.h"

/* The thread wakes at least this often, since the system clock may be set while it sleeps. */
enum { LONGEST_REST_SECONDS = 600, RETRY_SECONDS = 30 };

struct kg_webhooks {
    struct kg_arena arena;
    struct kg_database *database;
    KG_VECTOR(struct kg_webhook_sender *) senders;
    struct kg_background *thread;
};

static double wake_senders(struct kg_background *thread, void *context)
{
    const struct kg_webhooks *webhooks = context;
    struct kg_store *store = kg_store_acquire(webhooks->database);
    int64_t due = kg_store_update_expired_waivers(store);
    struct kg_error err;

    (void)thread;
    enum kg_result result = kg_store_release(store, &err);
    for (size_t i = 0; i < webhooks->senders.count; i++)
        kg_webhook_sender_wake(webhooks->senders.items[i]);
    if (result != KG_OK) {
        kg_log("looking for expired waivers: %s", err.message);
        return RETRY_SECONDS;
    }
    return due == KG_NO_TIME ? KG_UNTIL_WOKEN
                             : fmin((double)(due - kg_clock_now()), LONGEST_REST_SECONDS);
}

/* A receiver that is configured again later gets only the events from then on. */
static void forget_other_receivers(struct kg_webhooks *webhooks,
                                   const struct kg_receivers *receivers)
{
    struct kg_store *store = kg_store_acquire(webhooks->database);
    struct kg_texts digests = { 0 };
    struct kg_error err;

    for (size_t i = 0; i < receivers->count; i++)
        KG_PUSH(&webhooks->arena, &digests, receivers->items[i].digest);
    kg_store_forget_receivers(store, kg_text_join(&webhooks->arena, &digests, " "));
    if (kg_store_release(store, &err) != KG_OK)
        kg_log("forgetting former webhooks: %s", err.message);
}

struct kg_webhooks *kg_webhooks_start(struct kg_database *database,
                                      const struct kg_receivers *receivers, const char *address,
                                      int64_t rate)
{
    struct kg_webhooks *webhooks = kg_memory_alloc(1, sizeof *webhooks);

    webhooks->database = database;
    if (receivers->count && curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK)
        kg_memory_exhausted();
    forget_other_receivers(webhooks, receivers);
    for (size_t i = 0; i < receivers->count; i++)
        KG_PUSH(&webhooks->arena, &webhooks->senders,
                kg_webhook_sender_start(database, &receivers->items[i], i + 1, address, rate));
    if (!(webhooks->thread = kg_background_start(wake_senders, webhooks)))
        kg_memory_exhausted();
    kg_database_wake_on_events(database, webhooks->thread);
    return webhooks;
}

void kg_webhooks_stop(struct kg_webhooks *webhooks)
{
    kg_database_wake_on_events(webhooks->database, NULL);
    kg_background_stop(webhooks->thread);
    for (size_t i = 0; i < webhooks->senders.count; i++)
        kg_webhook_sender_stop(webhooks->senders.items[i]);
    if (webhooks->senders.count)
        curl_global_cleanup();
    kg_arena_free(&webhooks->arena);
    free(webhooks);
}

void kg_webhooks_write_metrics(const struct kg_webhooks *webhooks, struct kg_store *store,
                               struct kg_buffer *out)
{
    static const char name[] = "kernelgate_webhook_events_waiting";

    if (webhooks->senders.count)
        kg_metrics_begin_gauge(out, name, "Events that a webhook has not taken yet.");
    for (size_t i = 0; i < webhooks->senders.count; i++)
        kg_buffer_printf(out, "%s{webhook=\"%zu\"} %" PRId64 "\n", name, i + 1,
                         kg_webhook_sender_count_waiting(webhooks->senders.items[i], store));
}
