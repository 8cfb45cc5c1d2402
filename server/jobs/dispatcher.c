#include "server/jobs/dispatcher.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/queue.h>
#include <unistd.h>

#include "server/background.h"
#include "server/history/end_run.h"
#include "server/jobs/private.h"
#include "server/jobs/spool.h"
#include "server/log.h"
#include "server/metrics.h"
#include "validators/base/clock.h"

/* A run that is in progress each time the daemon dies may be the cause. */
enum { MAX_ATTEMPTS = 5 };

/* Another run's files may fill the disk for a moment; after this many tries, waiters are told. */
enum { RETRY_SECONDS = 1, STALLED_AFTER_TRIES = 3 };

struct runner {
    struct kg_dispatcher *dispatcher;
    struct kg_background *thread;
    int cancel;                 /* an eventfd */
    _Atomic int64_t run;        /* 0 for none */
    _Atomic int64_t full_tries; /* how many times on end the database had no room */
};

struct waiter {
    LIST_ENTRY(waiter) link;
    int64_t run;
    bool released;
};

struct kg_dispatcher {
    struct kg_daemon *daemon;
    struct runner *runners;
    size_t runner_count;

    pthread_mutex_t claiming; /* held to change a runner's run, from before it is claimed */
    bool requeued;

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t ended;
    bool draining, drained;
    LIST_HEAD(, waiter) waiters;
    size_t waiter_count;
};

static struct timespec after(int64_t seconds)
{
    struct timespec deadline;

    clock_gettime(CLOCK_MONOTONIC, &deadline);
    deadline.tv_sec += seconds;
    return deadline;
}

/* With run 0, it releases every waiter. */
static void release_waiters(struct kg_dispatcher *dispatcher, int64_t run)
{
    struct waiter *waiter;

    pthread_mutex_lock(&dispatcher->lock);
    LIST_FOREACH(waiter, &dispatcher->waiters, link)
    waiter->released |= !run || waiter->run == run;
    pthread_cond_broadcast(&dispatcher->ended);
    pthread_mutex_unlock(&dispatcher->lock);
}

static bool is_in_queue(struct kg_daemon *daemon, int64_t run)
{
    struct kg_store *store = kg_store_acquire(daemon->database);
    struct kg_arena arena = { 0 };
    struct kg_queued queued;
    struct kg_error unused;

    bool found = kg_store_get_queued(store, run, &arena, &queued);
    kg_arena_free(&arena);
    return kg_store_release(store, &unused) == KG_OK && found;
}

/* A run leaves the queue with its verdict, and its runner only once it is cleared away. */
static bool is_with_runner(const struct kg_dispatcher *dispatcher, int64_t run)
{
    for (size_t i = 0; i < dispatcher->runner_count; i++) {
        if (dispatcher->runners[i].run == run)
            return true;
    }
    return false;
}

void kg_dispatcher_wait(struct kg_dispatcher *dispatcher, int64_t run, int64_t seconds)
{
    struct timespec deadline = after(seconds);
    struct waiter waiter = { .run = run };
    /* Each waiter holds a connection, and some must stay free for other requests. */
    size_t max_waiters = (size_t)dispatcher->daemon->config->max_connections * 3 / 4;

    /* The waiter is listed before it looks, so that it cannot miss an end in between. */
    pthread_mutex_lock(&dispatcher->lock);
    bool has_room = ++dispatcher->waiter_count <= max_waiters;
    LIST_INSERT_HEAD(&dispatcher->waiters, &waiter, link);
    pthread_mutex_unlock(&dispatcher->lock);
    bool waits =
        has_room && (is_in_queue(dispatcher->daemon, run) || is_with_runner(dispatcher, run));

    pthread_mutex_lock(&dispatcher->lock);
    while (waits && !waiter.released && !dispatcher->drained)
        waits = pthread_cond_timedwait(&dispatcher->ended, &dispatcher->lock, &deadline) == 0;
    LIST_REMOVE(&waiter, link);
    dispatcher->waiter_count--;
    pthread_mutex_unlock(&dispatcher->lock);
}

bool kg_dispatcher_is_draining(struct kg_dispatcher *dispatcher)
{
    pthread_mutex_lock(&dispatcher->lock);
    bool draining = dispatcher->draining;
    pthread_mutex_unlock(&dispatcher->lock);
    return draining;
}

bool kg_dispatcher_is_stalled(const struct kg_dispatcher *dispatcher)
{
    for (size_t i = 0; i < dispatcher->runner_count; i++) {
        if (dispatcher->runners[i].full_tries >= STALLED_AFTER_TRIES)
            return true;
    }
    return false;
}

/* Releases the store. After a failure it pauses, and gives false so that the caller tries again. */
static bool wrote(struct runner *runner, struct kg_store *store, const char *doing)
{
    struct kg_error err;
    int64_t tries = kg_store_is_full(store) ? runner->full_tries + 1 : 0;

    runner->full_tries = tries;
    if (kg_store_release(store, &err) == KG_OK)
        return true;
    if (tries <= 1)
        kg_log("%s: %s; trying again", doing, err.message);
    if (tries >= STALLED_AFTER_TRIES)
        release_waiters(runner->dispatcher, 0);
    sleep(RETRY_SECONDS);
    return false;
}

/* Keeps trying while the disk is full. If the report itself cannot be stored, that becomes the
 * run's error. False if the daemon drains first; the run is then checked again at start. */
static bool store_report(struct runner *runner, const struct kg_queued *queued,
                         struct kg_report *report, struct kg_arena *arena)
{
    const char *doing = kg_arena_printf(arena, "run %" PRId64 ": storing it", queued->run.id);
    unsigned failures = 0;

    do {
        struct kg_store *store = kg_store_acquire(runner->dispatcher->daemon->database);
        kg_history_end_run(store, queued, report);
        if (wrote(runner, store, doing))
            return true;
        if (!runner->full_tries && ++failures == MAX_ATTEMPTS)
            kg_report_fail(report, "the report could not be stored; see the daemon's log");
    } while (!kg_dispatcher_is_draining(runner->dispatcher));
    return false;
}

static struct kg_report *check(struct runner *runner, const struct kg_queued *queued,
                               struct kg_arena *arena)
{
    struct kg_daemon *daemon = runner->dispatcher->daemon;
    const char *folder = kg_spool_folder(daemon->spool, queued->spool, arena);
    struct kg_report *report = NULL;
    struct kg_error err;

    if (queued->attempts > MAX_ATTEMPTS)
        kg_error_set(&err, "the daemon stopped %d times while checking this run", MAX_ATTEMPTS);
    else if (access(folder, F_OK) != 0) /* as after a restore */
        kg_error_set(&err, "the request is no longer in the spool; send it again");
    else
        report = kg_supervisor_run(daemon->config, folder, runner->cancel, &err);
    if (!report) {
        report = kg_report_new(queued->run.checker, "");
        kg_report_fail(report, err.message);
    }
    /* With no word from a checker, what was safe to store at the start stays. */
    if (!*report->target) {
        report->target = kg_arena_strdup(&report->arena, queued->run.target);
        report->suite = queued->run.suite;
    }
    return report;
}

static bool take_cancellation(struct runner *runner)
{
    eventfd_t count;

    return eventfd_read(runner->cancel, &count) == 0;
}

static void release_run(struct runner *runner)
{
    pthread_mutex_lock(&runner->dispatcher->claiming);
    runner->run = 0;
    pthread_mutex_unlock(&runner->dispatcher->claiming);
    /* A cancellation that came too late must not stop the next run. */
    take_cancellation(runner);
}

static void carry_out(struct runner *runner, const struct kg_queued *queued, struct kg_arena *arena)
{
    struct kg_daemon *daemon = runner->dispatcher->daemon;
    double start = kg_clock_monotonic();
    struct kg_report *report = check(runner, queued, arena);
    const char *status = "postponed";

    if (store_report(runner, queued, report, arena)) {
        kg_spool_remove(daemon->spool, queued->spool, queued->spool_bytes);
        status = kg_status_name(report->status);
    }
    bool cancelled = take_cancellation(runner);
    const char *error = cancelled ? NULL : report->error;
    double seconds = kg_clock_monotonic() - start;
    status = cancelled ? "cancelled" : status;
    kg_log("run %" PRId64 ": %s %s in %.2f s%s%s", queued->run.id, report->checker, status, seconds,
           error ? ": " : "", error ? error : "");
    kg_metrics_count_run(daemon->metrics, report->checker, status, seconds);
    release_run(runner);
    release_waiters(runner->dispatcher, queued->run.id);
    kg_background_wake(daemon->alerts_thread);
    kg_report_free(report);
}

/* False if the queue is empty. */
static bool take_one(struct runner *runner)
{
    struct kg_dispatcher *dispatcher = runner->dispatcher;
    struct kg_store *store = kg_store_acquire(dispatcher->daemon->database);
    struct kg_arena arena = { 0 };
    struct kg_queued queued;

    pthread_mutex_lock(&dispatcher->claiming);
    if (!dispatcher->requeued)
        dispatcher->requeued = kg_store_requeue(store);
    bool claimed = kg_store_claim(store, &arena, &queued);
    runner->run = claimed ? queued.run.id : 0;
    pthread_mutex_unlock(&dispatcher->claiming);

    bool failed = !wrote(runner, store, "taking a run from the queue");
    if (claimed)
        carry_out(runner, &queued, &arena);
    kg_arena_free(&arena);
    return claimed || failed;
}

static double run_queue(struct kg_background *thread, void *context)
{
    struct runner *runner = context;

    (void)thread;
    return !kg_dispatcher_is_draining(runner->dispatcher) && take_one(runner) ? 0 : KG_UNTIL_WOKEN;
}

void kg_dispatcher_wake(struct kg_dispatcher *dispatcher)
{
    pthread_mutex_lock(&dispatcher->lock);
    for (size_t i = 0; i < dispatcher->runner_count && !dispatcher->draining; i++)
        kg_background_wake(dispatcher->runners[i].thread);
    pthread_mutex_unlock(&dispatcher->lock);
}

void kg_dispatcher_cancel(struct kg_dispatcher *dispatcher, const struct kg_queued *cancelled)
{
    /* Once a runner has claimed a run, the files are its to remove. */
    if (cancelled->run.status == KG_STATUS_QUEUED)
        kg_spool_remove(dispatcher->daemon->spool, cancelled->spool, cancelled->spool_bytes);
    pthread_mutex_lock(&dispatcher->claiming);
    for (size_t i = 0; i < dispatcher->runner_count; i++) {
        if (dispatcher->runners[i].run == cancelled->run.id)
            eventfd_write(dispatcher->runners[i].cancel, 1);
    }
    pthread_mutex_unlock(&dispatcher->claiming);
    release_waiters(dispatcher, cancelled->run.id);
}

/* Writes nothing to the database, so that a daemon starts and answers on a full disk. */
static enum kg_result recover(struct kg_daemon *daemon, struct kg_error *err)
{
    struct kg_store *store = kg_store_acquire(daemon->database);
    struct kg_arena arena = { 0 };

    struct kg_queued_runs queue = kg_store_list_queue(store, &arena);
    enum kg_result result = kg_store_release(store, err);
    if (result == KG_OK)
        kg_spool_recover(daemon->spool, &queue);
    if (result == KG_OK && queue.count > 0)
        kg_log("resuming %zu unfinished run%s", queue.count, kg_text_plural(queue.count));
    kg_arena_free(&arena);
    return result == KG_OK ? KG_OK : kg_error_set(err, "recovering the queue: %s", err->message);
}

static bool add_runner(struct kg_dispatcher *dispatcher)
{
    struct runner *runner = &dispatcher->runners[dispatcher->runner_count];

    *runner = (struct runner){ dispatcher, .cancel = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK) };
    if (runner->cancel < 0 || !(runner->thread = kg_background_start(run_queue, runner)))
        return false;
    dispatcher->runner_count++;
    return true;
}

struct kg_dispatcher *kg_dispatcher_start(struct kg_daemon *daemon, struct kg_error *err)
{
    size_t workers = (size_t)daemon->config->workers;
    pthread_condattr_t monotonic;

    if (recover(daemon, err) != KG_OK)
        return NULL;
    struct kg_dispatcher *dispatcher = kg_memory_alloc(1, sizeof *dispatcher);
    dispatcher->daemon = daemon;
    dispatcher->runners = kg_memory_alloc(workers, sizeof *dispatcher->runners);
    pthread_mutex_init(&dispatcher->claiming, NULL);
    pthread_mutex_init(&dispatcher->lock, NULL);
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&dispatcher->ended, &monotonic);
    while (dispatcher->runner_count < workers) {
        if (!add_runner(dispatcher)) {
            kg_error_set(err, "cannot start %zu workers; lower --workers", workers);
            kg_dispatcher_drain(dispatcher);
            kg_dispatcher_free(dispatcher);
            return NULL;
        }
    }
    return dispatcher;
}

static void set_and_wake(struct kg_dispatcher *dispatcher, bool *flag)
{
    pthread_mutex_lock(&dispatcher->lock);
    *flag = true;
    pthread_cond_broadcast(&dispatcher->ended);
    pthread_mutex_unlock(&dispatcher->lock);
}

void kg_dispatcher_drain(struct kg_dispatcher *dispatcher)
{
    if (!dispatcher)
        return;
    set_and_wake(dispatcher, &dispatcher->draining);
    for (size_t i = 0; i < dispatcher->runner_count; i++)
        kg_background_stop(dispatcher->runners[i].thread);
    set_and_wake(dispatcher, &dispatcher->drained);
}

void kg_dispatcher_free(struct kg_dispatcher *dispatcher)
{
    if (!dispatcher)
        return;
    for (size_t i = 0; i < dispatcher->runner_count; i++)
        close(dispatcher->runners[i].cancel);
    pthread_cond_destroy(&dispatcher->ended);
    pthread_mutex_destroy(&dispatcher->claiming);
    pthread_mutex_destroy(&dispatcher->lock);
    free(dispatcher->runners);
    free(dispatcher);
}
