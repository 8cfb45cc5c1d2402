#include "server/webhooks/herald.h"

#include <curl/curl.h>
#include <inttypes.h>
#include <stdlib.h>

#include "server/background.h"
#include "server/log.h"
#include "server/metrics.h"
#include "server/store/notices.h"
#include "server/store/state.h"
#include "validators/base/clock.h"

/* It looks at the calendar this often at least, since that may be set while it rests. */
enum { LONGEST_REST_SECONDS = 600, RETRY_SECONDS = 30 };

struct kg_herald {
    struct kg_arena arena;
    struct kg_database *database;
    KG_VECTOR(struct kg_courier *) couriers;
    struct kg_background *thread;
};

static double spread_news(struct kg_background *thread, void *context)
{
    const struct kg_herald *herald = context;
    struct kg_store *store = kg_store_acquire(herald->database);
    int64_t due = kg_store_review_state(store);
    struct kg_error err;

    (void)thread;
    enum kg_result result = kg_store_release(store, &err);
    for (size_t i = 0; i < herald->couriers.count; i++)
        kg_courier_wake(herald->couriers.items[i]);
    if (result != KG_OK) {
        kg_log("looking for expired waivers: %s", err.message);
        return RETRY_SECONDS;
    }
    return due == KG_NO_TIME ? KG_UNTIL_WOKEN
                             : fmin((double)(due - kg_clock_now()), LONGEST_REST_SECONDS);
}

/* One that is named again some day starts from then, and not with a heap of old news. */
static void forget_other_receivers(struct kg_herald *herald, const struct kg_receivers *receivers)
{
    struct kg_store *store = kg_store_acquire(herald->database);
    struct kg_texts digests = { 0 };
    struct kg_error err;

    for (size_t i = 0; i < receivers->count; i++)
        KG_PUSH(&herald->arena, &digests, receivers->items[i].digest);
    kg_store_forget_receivers(store, kg_text_join(&herald->arena, &digests, " "));
    if (kg_store_release(store, &err) != KG_OK)
        kg_log("forgetting former webhooks: %s", err.message);
}

struct kg_herald *kg_herald_start(struct kg_database *database,
                                  const struct kg_receivers *receivers, const char *address)
{
    struct kg_herald *herald = kg_memory_alloc(1, sizeof *herald);

    herald->database = database;
    if (receivers->count && curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK)
        kg_memory_exhausted();
    forget_other_receivers(herald, receivers);
    for (size_t i = 0; i < receivers->count; i++)
        KG_PUSH(&herald->arena, &herald->couriers,
                kg_courier_start(database, &receivers->items[i], i + 1, address));
    if (!(herald->thread = kg_background_start(spread_news, herald)))
        kg_memory_exhausted();
    kg_database_report_news(database, herald->thread);
    return herald;
}

void kg_herald_stop(struct kg_herald *herald)
{
    kg_database_report_news(herald->database, NULL);
    kg_background_stop(herald->thread);
    for (size_t i = 0; i < herald->couriers.count; i++)
        kg_courier_stop(herald->couriers.items[i]);
    if (herald->couriers.count)
        curl_global_cleanup();
    kg_arena_free(&herald->arena);
    free(herald);
}

void kg_herald_write_metrics(const struct kg_herald *herald, struct kg_store *store,
                             struct kg_buffer *out)
{
    static const char name[] = "kernelgate_webhook_events_waiting";

    if (herald->couriers.count)
        kg_metrics_begin_gauge(out, name, "Events that a webhook has not taken yet.");
    for (size_t i = 0; i < herald->couriers.count; i++)
        kg_buffer_printf(out, "%s{webhook=\"%zu\"} %" PRId64 "\n", name, i + 1,
                         kg_courier_count_waiting(herald->couriers.items[i], store));
}
