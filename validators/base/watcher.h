/* Who is told how far a long piece of work has come. A zeroed struct tells nobody. */
#ifndef KG_BASE_WATCHER_H
#define KG_BASE_WATCHER_H

#include "validators/base/memory.h"

struct kg_watcher {
    /* `stage` is a word such as "unpacking". One thread calls it at a time. */
    void (*tell)(void *context, const char *stage, uint64_t done, uint64_t total);
    void *context;
};

static inline void kg_watcher_tell(const struct kg_watcher *watcher, const char *stage,
                                   uint64_t done, uint64_t total)
{
    if (watcher->tell)
        watcher->tell(watcher->context, stage, done, total);
}

#endif
