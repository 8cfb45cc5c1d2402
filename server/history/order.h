/* Order follows the branch. A scope's runs are in the order of their time. A run of a known commit
 * takes that commit's rank, so repeating an old job moves nothing; but if its `base-commit` is the
 * newest commit, the branch was moved back, and the run is the newest. Excluded runs do not count.
 */
#ifndef KG_HISTORY_ORDER_H
#define KG_HISTORY_ORDER_H

#include "server/store/db/store.h"

/* The runs of a scope that arrived from the first of these through the last. */
struct kg_arrivals {
    int64_t first, last;
};

/* Ranks the scope's runs afresh, inside a write transaction. Gives those whose effect on the
 * violations may have changed, if `changed` is the run that has come or gone; with 0, all. */
struct kg_arrivals kg_order_update(struct kg_store *store, int64_t scope, int64_t changed);

#endif
