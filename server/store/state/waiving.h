/* Making and withdrawing waivers. Each call is one transaction, which updates the project's state.
 */
#ifndef KG_STORE_STATE_WAIVING_H
#define KG_STORE_STATE_WAIVING_H

#include "server/store/runs/waivers.h"

/* Waives the project's violation or change with the waiver's fingerprint, and sets the waiver's id.
 */
enum kg_waiving kg_store_add_waiver(struct kg_store *store, struct kg_waiver *waiver);
/* Waives those of the findings that need it, on the terms of *waiver, and sets its id to the first
 * one's. With `as_group`, that id is also their group. */
enum kg_waiving kg_store_waive_findings(struct kg_store *store, struct kg_waiver *waiver,
                                        const struct kg_findings *findings, bool as_group);
/* By the filter's id or group, and its project. False if no such waiver was left to withdraw. */
bool kg_store_withdraw_waivers(struct kg_store *store, const struct kg_waiver_filter *filter,
                               const char *author);

#endif
