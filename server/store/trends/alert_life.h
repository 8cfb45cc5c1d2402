/* How changes are grouped into alerts, and when an alert opens and resolves. For the store's own
 * files; each function runs inside a transaction. */
#ifndef KG_STORE_TRENDS_ALERT_LIFE_H
#define KG_STORE_TRENDS_ALERT_LIFE_H

#include "server/store/trends/alerts.h"

/* Adds or updates a change. A new one joins the alert of its run, or starts it. */
void kg_alert_life_keep(struct kg_store *store, int64_t series, const struct kg_raised *raised);

/* Regroups, opens and resolves the alerts whose changes have changed. An alert waits while its
 * branch has a series above `analysed_to` to analyse, so that it opens once, with all of them. */
void kg_alert_life_settle(struct kg_store *store, int64_t analysed_to);

#endif
