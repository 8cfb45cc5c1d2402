/* What only the files of this folder use. */
#ifndef KG_HISTORY_PRIVATE_H
#define KG_HISTORY_PRIVATE_H

#include "server/store/db/store.h"
#include "validators/engine/model/report.h"

/* identities.c: which violation each finding belongs to. A finding that has moved keeps the
 * identity that it had, and with it its violation and its waivers. */

/* For a report that has been compared. What is new against its baseline may be known to its own
 * scope, or to the `previous` run, which may be NULL. */
void kg_identities_continue(struct kg_store *store, const struct kg_run *run,
                            struct kg_report *report, const struct kg_report *previous);

/* corrections.c: a shard that arrives after its night was excluded goes with that night. Call this
 * inside the transaction, once the run is stored. */
void kg_corrections_exclude_late_shard(struct kg_store *store, const struct kg_run *run);

/* order.c: order follows the branch. A scope's runs are in the order of their time. A run of a
 * known commit takes that commit's rank, so repeating an old job moves nothing; but if its
 * `base-commit` is the newest commit, the branch was moved back, and the run is the newest.
 * A commit is known from a run of it, an attempt that could not check, or a run that has it as
 * `base-commit`. Excluded runs do not count.
 */

/* The runs of a scope that arrived from the first of these through the last. */
struct kg_arrivals {
    int64_t first, last;
};

/* Ranks the scope's runs afresh, inside a write transaction. Gives those whose effect on the
 * violations may have changed, if `changed` is the run that has come or gone; with 0, all. */
struct kg_arrivals kg_order_update(struct kg_store *store, int64_t scope, int64_t changed);

#endif
