#include "server/http/private.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/queue.h>
#include <sys/socket.h>

#include "server/background.h"
#include "validators/base/clock.h"

/* A client gets time for its bytes at this rate. Any real link is faster. */
enum { MIN_BYTES_PER_SECOND = 4096 };

enum { SECONDS_BETWEEN_CHECKS = 1 };

struct kg_deadline {
    LIST_ENTRY(kg_deadline) link;
    struct kg_deadlines *all;
    int socket;
    double since; /* the last restart */
    double due;   /* INFINITY while paused */
    double left;  /* seconds that remained when it was paused */
    bool trusted, dropped;
};

struct kg_deadlines {
    double seconds;
    size_t max_connections;
    struct kg_background *thread;

    pthread_mutex_t lock; /* guards the rest, and every deadline */
    LIST_HEAD(, kg_deadline) list;
};

/* Only shuts the socket down. The connection's own thread notices that, and cleans up. */
static void drop(struct kg_deadline *deadline)
{
    shutdown(deadline->socket, SHUT_RDWR);
    deadline->dropped = true;
}

static double drop_overdue_clients(struct kg_background *thread, void *context)
{
    struct kg_deadlines *all = context;
    double now = kg_clock_monotonic();

    (void)thread;
    pthread_mutex_lock(&all->lock);
    for (struct kg_deadline *each = LIST_FIRST(&all->list); each; each = LIST_NEXT(each, link)) {
        if (each->due < now)
            drop(each);
    }
    pthread_mutex_unlock(&all->lock);
    return SECONDS_BETWEEN_CHECKS;
}

struct kg_deadlines *kg_deadlines_start(int64_t seconds, size_t max_connections)
{
    struct kg_deadlines *all = kg_memory_alloc(1, sizeof *all);

    all->seconds = (double)seconds;
    all->max_connections = max_connections;
    pthread_mutex_init(&all->lock, NULL);
    if ((all->thread = kg_background_start(drop_overdue_clients, all)))
        return all;
    kg_deadlines_stop(all);
    return NULL;
}

void kg_deadlines_stop(struct kg_deadlines *deadlines)
{
    if (!deadlines)
        return;
    kg_background_stop(deadlines->thread);
    pthread_mutex_destroy(&deadlines->lock);
    free(deadlines);
}

/* Drops the oldest client that has no token, since such clients could shut everyone else out. */
static void make_room(struct kg_deadlines *all)
{
    struct kg_deadline *oldest = NULL;
    size_t open = 0;

    for (struct kg_deadline *each = LIST_FIRST(&all->list); each; each = LIST_NEXT(each, link)) {
        open += !each->dropped;
        if (!each->dropped && !each->trusted && (!oldest || each->since < oldest->since))
            oldest = each;
    }
    if (open > all->max_connections && oldest)
        drop(oldest);
}

struct kg_deadline *kg_deadline_add(struct kg_deadlines *deadlines, int socket)
{
    struct kg_deadline *deadline = kg_memory_alloc(1, sizeof *deadline);
    double now = kg_clock_monotonic();

    *deadline = (struct kg_deadline){
        .all = deadlines, .socket = socket, .since = now, .due = now + deadlines->seconds
    };
    pthread_mutex_lock(&deadlines->lock);
    LIST_INSERT_HEAD(&deadlines->list, deadline, link);
    make_room(deadlines);
    pthread_mutex_unlock(&deadlines->lock);
    return deadline;
}

void kg_deadline_remove(struct kg_deadline *deadline)
{
    pthread_mutex_lock(&deadline->all->lock);
    LIST_REMOVE(deadline, link);
    pthread_mutex_unlock(&deadline->all->lock);
    free(deadline);
}

static double seconds_for(size_t bytes)
{
    return (double)bytes / MIN_BYTES_PER_SECOND;
}

void kg_deadline_restart(struct kg_deadline *deadline, size_t bytes, bool trusted)
{
    pthread_mutex_lock(&deadline->all->lock);
    deadline->since = kg_clock_monotonic();
    deadline->due = deadline->since + deadline->all->seconds + seconds_for(bytes);
    deadline->trusted = trusted;
    pthread_mutex_unlock(&deadline->all->lock);
}

void kg_deadline_pause(struct kg_deadline *deadline)
{
    pthread_mutex_lock(&deadline->all->lock);
    deadline->left = deadline->due - kg_clock_monotonic();
    deadline->due = INFINITY;
    pthread_mutex_unlock(&deadline->all->lock);
}

void kg_deadline_resume(struct kg_deadline *deadline, size_t bytes)
{
    pthread_mutex_lock(&deadline->all->lock);
    double earned = deadline->trusted ? seconds_for(bytes) : 0;
    deadline->due = kg_clock_monotonic() + fmin(deadline->left + earned, deadline->all->seconds);
    pthread_mutex_unlock(&deadline->all->lock);
}
