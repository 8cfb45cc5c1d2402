/* The handlers of alerts, and what the pages use too. */
#ifndef KG_API_ALERTS_H
#define KG_API_ALERTS_H

#include "server/routes.h"
#include "server/store/trends/alerts.h"

/* From the series' filters and `distinct`, which a page always has. */
struct kg_alert_filter kg_alerts_filter(const struct kg_request *req);
/* Waits a little, and gives how many series are still to be analysed in the state that req->store
 * then sees. */
int64_t kg_alerts_await_analysis(struct kg_request *req, const struct kg_benchmark_filter *filter);
/* The alert of the path's id, as far as it matches the request's filters; or NULL, for which the
 * other gives the 404. */
const struct kg_alert *kg_alerts_find(struct kg_request *req);
struct kg_reply kg_alerts_unknown(struct kg_request *req);

struct kg_reply kg_alerts_list(struct kg_request *req);
struct kg_reply kg_alerts_get(struct kg_request *req);
struct kg_reply kg_alerts_changes(struct kg_request *req);
struct kg_reply kg_alerts_patch(struct kg_request *req);

#endif
