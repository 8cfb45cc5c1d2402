/* Which violation each finding belongs to. A finding that has moved keeps the identity that it had,
 * and with it its violation and its waivers. */
#ifndef KG_HISTORY_IDENTITIES_H
#define KG_HISTORY_IDENTITIES_H

#include "server/store/db/store.h"
#include "validators/engine/model/report.h"

/* For a report that has been compared. What is new against its baseline may be known to its own
 * scope, or to the `previous` run, which may be NULL. */
void kg_identities_continue(struct kg_store *store, const struct kg_run *run,
                            struct kg_report *report, const struct kg_report *previous);

#endif
