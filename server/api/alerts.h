/* The handlers of alerts. */
#ifndef KG_API_ALERTS_H
#define KG_API_ALERTS_H

#include "server/routes.h"

struct kg_reply kg_alerts_list(struct kg_request *req);
struct kg_reply kg_alerts_get(struct kg_request *req);
struct kg_reply kg_alerts_changes(struct kg_request *req);
struct kg_reply kg_alerts_patch(struct kg_request *req);

#endif
