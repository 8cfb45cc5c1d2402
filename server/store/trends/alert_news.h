/* What webhooks are told of an alert. */
#ifndef KG_STORE_TRENDS_ALERT_NEWS_H
#define KG_STORE_TRENDS_ALERT_NEWS_H

#include "server/store/trends/alerts.h"

/* Inside the transaction that opens or resolves it. A pull request's alert is no news. */
void kg_store_tell_of_alert(struct kg_store *store, int64_t alert, enum kg_alert_state state);

#endif
