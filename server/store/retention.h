#ifndef KG_STORE_RETENTION_H
#define KG_STORE_RETENTION_H

#include "server/store/store.h"

/* Retires up to `batch` runs whose time is before `before`, in one transaction, and gives how many.
 * It spares each scope's newest run and next baseline, and the baseline of any run that is not
 * old. Measurements and violation history stay as they are. */
size_t kg_store_retire_runs(struct kg_store *store, int64_t before, size_t batch);

/* Removes the violations and reports of up to `batch` scopes of pull requests that have had no run
 * since `before`, in one transaction, and gives how many. Such a branch's last run had another as
 * its `base`, and no run has it as one. */
size_t kg_store_retire_pull_requests(struct kg_store *store, int64_t before, size_t batch);

/* Cuts some unused pages off the database's end, in one transaction. False if there were none. */
bool kg_store_shrink(struct kg_store *store);

#endif
