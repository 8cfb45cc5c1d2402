#ifndef KG_API_WAIVERS_H
#define KG_API_WAIVERS_H

#include "server/routes.h"
#include "server/store/runs/findings.h"
#include "server/store/runs/waivers.h"

/* Each checks the terms in *waiver, waives on the caller's behalf, and sets the waiver's id. A
 * reply with a status refuses it. */
struct kg_reply kg_waivers_add_for_finding(struct kg_request *req, struct kg_waiver *waiver,
                                           struct kg_finding *finding);
/* The waivers form a group. The waiver's project may be NULL. */
struct kg_reply kg_waivers_add_for_run(struct kg_request *req, struct kg_waiver *waiver,
                                       int64_t run, const struct kg_finding_filter *filter);

/* Withdraws the waiver of the request's id, or else those of its `group`. It answers 204 or 404. */
struct kg_reply kg_waivers_withdraw(struct kg_request *req);

/* "active", "stale", "expired" or "withdrawn". */
const char *kg_waivers_state(const struct kg_waiver *waiver);

#endif
