/* The handlers of alerts, and what the pages use too. */
#ifndef KG_API_ALERTS_H
#define KG_API_ALERTS_H

#include "server/routes.h"
#include "server/store/alerts.h"

/* KG_ALERT_ANY for anything but "open" and "acknowledged". */
enum kg_alert_state kg_alerts_state(const char *name);
/* Waits a little, and gives how many series are still to be analysed in the state that req->store
 * then sees. */
int64_t kg_alerts_await_analysis(struct kg_request *req, const struct kg_benchmark_filter *filter);
/* The alert of the path's id; or NULL, for which the other gives the 404. */
const struct kg_alert *kg_alerts_find(struct kg_request *req);
struct kg_reply kg_alerts_unknown(struct kg_request *req);

struct kg_reply kg_alerts_list(struct kg_request *req);
struct kg_reply kg_alerts_get(struct kg_request *req);
struct kg_reply kg_alerts_changes(struct kg_request *req);
struct kg_reply kg_alerts_patch(struct kg_request *req);

#endif
