#include "server/background.h"

#include <pthread.h>
#include <stdlib.h>
#include <time.h>

#include "validators/base/clock.h"

/* A longer rest is taken in pieces, so that its end always fits a timespec. */
enum { LONGEST_WAIT_SECONDS = 86400 };

struct kg_background {
    kg_round_fn *round;
    void *context;
    pthread_t thread;

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t changed;
    bool woken, stopping;
};

static bool wait_for(struct kg_background *thread, double seconds, bool until_woken)
{
    double end = kg_clock_monotonic() + seconds, now;

    pthread_mutex_lock(&thread->lock);
    while (!thread->stopping && !(until_woken && thread->woken) &&
           (now = kg_clock_monotonic()) < end) {
        double whole, part = modf(fmin(end, now + LONGEST_WAIT_SECONDS), &whole);
        pthread_cond_timedwait(&thread->changed, &thread->lock,
                               &(struct timespec){ (time_t)whole, (long)(part * 1e9) });
    }
    thread->woken = thread->woken && !until_woken;
    bool goes_on = !thread->stopping;
    pthread_mutex_unlock(&thread->lock);
    return goes_on;
}

bool kg_background_pause(struct kg_background *thread, double seconds)
{
    return wait_for(thread, seconds, false);
}

static void *work(void *argument)
{
    struct kg_background *thread = argument;

    while (wait_for(thread, thread->round(thread, thread->context), true))
        continue;
    return NULL;
}

static void release(struct kg_background *thread)
{
    pthread_cond_destroy(&thread->changed);
    pthread_mutex_destroy(&thread->lock);
    free(thread);
}

struct kg_background *kg_background_start(kg_round_fn *round, void *context)
{
    struct kg_background *thread = kg_memory_alloc(1, sizeof *thread);
    pthread_condattr_t monotonic;

    thread->round = round;
    thread->context = context;
    pthread_mutex_init(&thread->lock, NULL);
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&thread->changed, &monotonic);
    if (pthread_create(&thread->thread, NULL, work, thread) == 0)
        return thread;
    release(thread);
    return NULL;
}

static void raise_flag(struct kg_background *thread, bool *flag)
{
    pthread_mutex_lock(&thread->lock);
    *flag = true;
    pthread_cond_signal(&thread->changed);
    pthread_mutex_unlock(&thread->lock);
}

void kg_background_wake(struct kg_background *thread)
{
    raise_flag(thread, &thread->woken);
}

void kg_background_stop(struct kg_background *thread)
{
    if (!thread)
        return;
    raise_flag(thread, &thread->stopping);
    pthread_join(thread->thread, NULL);
    release(thread);
}
