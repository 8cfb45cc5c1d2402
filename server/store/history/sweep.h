/* Removing reports, and then the findings that only they used. */
#ifndef KG_STORE_HISTORY_SWEEP_H
#define KG_STORE_HISTORY_SWEEP_H

#include "server/store/db/store.h"

/* Inside a write transaction. Its findings stay until the next sweep. */
void kg_store_drop_report(struct kg_store *store, const char *project, int64_t run);

/* Outside any transaction. It searches without the write lock, and deletes in short turns. */
void kg_store_sweep(struct kg_store *store);

#endif
