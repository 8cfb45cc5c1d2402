/* DATA-DIR/spool: a folder for each run that has not ended. It holds the request (what to check),
 * the uploaded files, and the worker's own work folder. */
#ifndef KG_JOBS_SPOOL_H
#define KG_JOBS_SPOOL_H

#include "server/store/state/queue.h"

/* Lives in the arena. NULL on failure. */
struct kg_spool *kg_spool_new(const char *data_dir, int64_t max_bytes, struct kg_arena *arena,
                              struct kg_error *err);

/* At start: counts the queue's bytes, and removes all that it does not need. */
void kg_spool_recover(struct kg_spool *spool, const struct kg_queued_runs *queue);

/* Makes a run's folder and gives its name; NULL with errno set. */
const char *kg_spool_add(struct kg_spool *spool, struct kg_arena *arena);
/* Makes the folder's entries survive a crash; false with errno set. */
bool kg_spool_sync(const struct kg_spool *spool, const char *name, struct kg_arena *arena);
/* Also gives back the bytes that were taken for it. */
void kg_spool_remove(struct kg_spool *spool, const char *name, int64_t bytes);

int64_t kg_spool_used(const struct kg_spool *spool);
/* Besides a reserve for the database; false with errno set. */
bool kg_spool_disk_has_room(const struct kg_spool *spool, int64_t bytes);
/* False, taking nothing, if that would pass the limit. */
bool kg_spool_take(struct kg_spool *spool, int64_t bytes);

const char *kg_spool_folder(const struct kg_spool *spool, const char *name, struct kg_arena *arena);
/* Paths inside a run's folder. */
const char *kg_spool_request(const char *folder, struct kg_arena *arena);
const char *kg_spool_file(const char *folder, size_t index, struct kg_arena *arena);
const char *kg_spool_work(const char *folder, struct kg_arena *arena);

#endif
