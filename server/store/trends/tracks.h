/* Gathers what the judge needs of a run that is ending: for each series its own times, those of
 * earlier runs of its commit, and the history of its base branch. */
#ifndef KG_STORE_TRENDS_TRACKS_H
#define KG_STORE_TRENDS_TRACKS_H

#include "server/store/state/queue.h"
#include "server/trends/judge.h"

struct kg_testbed_tracks {
    struct kg_tracks *items; /* one for each testbed; none is empty */
    size_t count, capacity;
};

/* Before the run's own measurements are stored. `request` says which labels the request gave. The
 * names are borrowed from the files. */
struct kg_testbed_tracks kg_store_gather_tracks(struct kg_store *store,
                                                const struct kg_queued *request,
                                                const struct kg_run *run,
                                                const struct kg_result_files *files,
                                                struct kg_arena *arena);

#endif
