#include "validators/base/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

struct loop {
    kg_parallel_fn *fn;
    void *context;
    size_t count;
    atomic_size_t next;
};

void kg_scratch_free(struct kg_scratch *scratch)
{
    kg_arena_free(&scratch->arena);
    kg_buffer_free(&scratch->file);
    kg_buffer_free(&scratch->rewritten);
}

static void *work(void *argument)
{
    struct loop *loop = argument;
    struct kg_scratch scratch = { 0 };

    for (size_t index; (index = atomic_fetch_add(&loop->next, 1)) < loop->count;) {
        kg_arena_reset(&scratch.arena);
        kg_buffer_truncate(&scratch.file, 0);
        kg_buffer_truncate(&scratch.rewritten, 0);
        loop->fn(loop->context, index, &scratch);
    }
    kg_scratch_free(&scratch);
    return NULL;
}

void kg_parallel_for(unsigned threads, size_t count, kg_parallel_fn *fn, void *context)
{
    struct loop loop = { .fn = fn, .context = context, .count = count };
    pthread_t *helpers = kg_memory_alloc(threads, sizeof *helpers);
    size_t started = 0;

    /* If a thread cannot start, the others do its share. */
    while (started + 1 < threads && started + 1 < count &&
           pthread_create(&helpers[started], NULL, work, &loop) == 0)
        started++;
    work(&loop);
    while (started > 0)
        pthread_join(helpers[--started], NULL);
    free(helpers);
}

unsigned kg_parallel_cores(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (unsigned)CPU_COUNT(&cores) : 1;
}
