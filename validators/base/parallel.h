#ifndef KG_BASE_PARALLEL_H
#define KG_BASE_PARALLEL_H

#include "validators/base/buffer.h"

/* One thread's working memory, emptied before each item. */
struct kg_scratch {
    struct kg_arena arena;
    struct kg_buffer file, rewritten;
};

void kg_scratch_free(struct kg_scratch *scratch);

typedef void kg_parallel_fn(void *context, size_t index, struct kg_scratch *scratch);

/* Calls fn once for each index below count, on up to `threads` threads, the caller's included. */
void kg_parallel_for(unsigned threads, size_t count, kg_parallel_fn *fn, void *context);

/* How many processors this process may use. */
unsigned kg_parallel_cores(void);

#endif
