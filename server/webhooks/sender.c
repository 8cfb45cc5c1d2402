#include "server/webhooks/private.h"

#include <curl/curl.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "server/background.h"
#include "server/http/access.h"
#include "server/log.h"
#include "validators/base/clock.h"
#include "validators/report/json.h"

enum { REQUEST_SECONDS = 10, LONGEST_PAUSE_SECONDS = 60 };

/* Newer versions of libcurl cut Retry-After to this themselves. */
enum { LONGEST_RETRY_AFTER_SECONDS = 6 * 3600 };

/* An event that the receiver refuses as malformed this often is skipped, so that later ones get
 * through. */
enum { MAX_REFUSALS = 8 };

struct kg_webhook_sender {
    struct kg_arena arena;
    struct kg_database *database;
    const struct kg_receiver *receiver;
    size_t number;
    int64_t rate;
    const char *address, *projects;
    struct kg_background *thread;
    _Atomic int64_t served;
    unsigned failures, refusals; /* in a row */
};

struct request {
    struct kg_background *thread;
    double start;
    CURLcode code;
    long status;
    curl_off_t retry_after; /* in seconds, also where the header gave a date */
};

static size_t discard(char *bytes, size_t size, size_t count, void *context)
{
    (void)bytes, (void)context;
    return size * count;
}

/* When the daemon stops, a receiver still gets half a second to answer, so that it does not get
 * the event twice. */
static int should_abort(void *context, curl_off_t a, curl_off_t b, curl_off_t c, curl_off_t d)
{
    const struct request *request = context;

    (void)a, (void)b, (void)c, (void)d;
    return !kg_background_pause(request->thread, 0) && kg_clock_monotonic() > request->start + 0.5;
}

/* Redirects are not followed, since only the operator names where events go. */
static void post(const struct kg_receiver *receiver, const char *body, struct request *request,
                 struct kg_arena *arena)
{
    struct curl_slist *headers = curl_slist_append(NULL, "Content-Type: application/json");
    CURL *curl = curl_easy_init();

    if (!curl || !headers)
        kg_memory_exhausted();
    curl_easy_setopt(curl, CURLOPT_URL, receiver->url);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(curl, CURLOPT_POSTFIELDS, body);
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "kernelgated/" PACKAGE_VERSION);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT, (long)REQUEST_SECONDS);
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, discard);
    curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, should_abort);
    curl_easy_setopt(curl, CURLOPT_XFERINFODATA, request);
    curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
    /* A proxy's loopback is another machine's. */
    if (kg_access_is_loopback(receiver->host, arena))
        curl_easy_setopt(curl, CURLOPT_NOPROXY, "*");
    request->code = curl_easy_perform(curl);
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &request->status);
    curl_easy_getinfo(curl, CURLINFO_RETRY_AFTER, &request->retry_after);
    curl_easy_cleanup(curl);
    curl_slist_free_all(headers);
}

/* Gives the seconds until the next request. libcurl's own message would name the host. */
static double deliver(struct kg_webhook_sender *sender, struct kg_background *thread,
                      const struct kg_webhook_event *event, struct kg_arena *arena)
{
    struct request request = { thread, .start = kg_clock_monotonic() };

    post(sender->receiver, kg_webhook_message(event, sender->address, arena), &request, arena);
    bool taken = request.status / 100 == 2;
    sender->refusals += request.status == 400 || request.status == 413 || request.status == 422;
    const char *why = request.status ? kg_arena_printf(arena, "status %ld", request.status)
                                     : curl_easy_strerror(request.code);
    double pause = fmax(1.0 / (double)sender->rate,
                        fmin((double)request.retry_after, LONGEST_RETRY_AFTER_SECONDS));

    if (request.status == 410) {
        kg_log("webhook %zu is gone (%s); it gets nothing more until the daemon starts again",
               sender->number, why);
        return INFINITY;
    }
    if (!taken && sender->refusals < MAX_REFUSALS) {
        pause = fmax(pause, fmin(exp2(sender->failures), LONGEST_PAUSE_SECONDS));
        if (sender->failures++ == 0 && request.code != CURLE_ABORTED_BY_CALLBACK)
            kg_log("webhook %zu: event %" PRId64 " failed (%s); trying again in %.0f s",
                   sender->number, event->id, why, pause);
        return pause;
    }
    kg_log("webhook %zu: event %" PRId64 " %s (%s)", sender->number, event->id,
           taken ? "delivered" : "is refused, and so skipped", why);
    sender->failures = sender->refusals = 0;
    sender->served = event->id;
    return pause;
}

static struct kg_webhook_event_filter filter_of(const struct kg_webhook_sender *sender)
{
    return (struct kg_webhook_event_filter){ sender->served, sender->projects };
}

static void release(const struct kg_webhook_sender *sender, struct kg_store *store, bool *succeeded)
{
    struct kg_error err;

    if (kg_store_release(store, &err) == KG_OK)
        return;
    kg_log("webhook %zu: %s", sender->number, err.message);
    *succeeded = false;
}

static void note_progress(const struct kg_webhook_sender *sender, bool *succeeded)
{
    struct kg_store *store = kg_store_acquire(sender->database);

    kg_store_set_served(store, sender->receiver->digest, sender->served);
    release(sender, store, succeeded);
}

/* It holds no connection to the database while it waits for the receiver. */
static double send_next(struct kg_background *thread, void *context)
{
    struct kg_webhook_sender *sender = context;
    struct kg_webhook_event_filter filter = filter_of(sender);
    struct kg_store *store = kg_store_acquire(sender->database);
    struct kg_arena arena = { 0 };
    struct kg_webhook_event event;
    double pause = 0;
    bool succeeded = true, found = kg_store_next_webhook_event(store, &filter, &arena, &event);

    release(sender, store, &succeeded);
    if (found)
        pause = deliver(sender, thread, &event, &arena);
    note_progress(sender, &succeeded);
    kg_arena_free(&arena);
    /* A new event would end a rest, but not a pause. */
    kg_background_pause(thread, pause);
    return found ? 0 : succeeded ? KG_UNTIL_WOKEN : LONGEST_PAUSE_SECONDS;
}

static const char *projects_of(const struct kg_receiver *receiver, struct kg_arena *arena)
{
    json_t *names = json_array();
    struct kg_buffer text = { 0 };

    for (size_t i = 0; i < receiver->projects.count; i++)
        json_array_append_new(names, json_string(receiver->projects.items[i]));
    kg_json_append(&text, names);
    return kg_buffer_finish(&text, arena);
}

struct kg_webhook_sender *kg_webhook_sender_start(struct kg_database *database,
                                                  const struct kg_receiver *receiver, size_t number,
                                                  const char *address, int64_t rate)
{
    struct kg_webhook_sender *sender = kg_memory_alloc(1, sizeof *sender);
    struct kg_store *store = kg_store_acquire(database);
    bool succeeded = true;

    *sender = (struct kg_webhook_sender){ .database = database,
                                          .receiver = receiver,
                                          .number = number,
                                          .rate = rate,
                                          .address = address,
                                          .served = kg_store_get_served(store, receiver->digest) };
    release(sender, store, &succeeded);
    if (succeeded)
        note_progress(sender, &succeeded);
    sender->projects = receiver->takes_all ? NULL : projects_of(receiver, &sender->arena);
    if (!(sender->thread = kg_background_start(send_next, sender)))
        kg_memory_exhausted();
    return sender;
}

void kg_webhook_sender_wake(struct kg_webhook_sender *sender)
{
    kg_background_wake(sender->thread);
}

void kg_webhook_sender_stop(struct kg_webhook_sender *sender)
{
    kg_background_stop(sender->thread);
    kg_arena_free(&sender->arena);
    free(sender);
}

int64_t kg_webhook_sender_count_waiting(const struct kg_webhook_sender *sender,
                                        struct kg_store *store)
{
    struct kg_webhook_event_filter filter = filter_of(sender);

    return kg_store_count_webhook_events(store, &filter);
}
