/* A thread that posts one receiver's events, in order, until each has been taken. */
#ifndef KG_WEBHOOKS_COURIER_H
#define KG_WEBHOOKS_COURIER_H

#include "server/store/store.h"
#include "server/webhooks/receivers.h"

struct kg_courier;

/* `number` names it in the log, and `address` is the daemon's own. Its place among the events is
 * fixed before this returns. It borrows the receiver and the address. */
struct kg_courier *kg_courier_start(struct kg_database *database,
                                    const struct kg_receiver *receiver, size_t number,
                                    const char *address);
void kg_courier_wake(struct kg_courier *courier);
/* A request that hangs is given up, and is sent again at the next start. */
void kg_courier_stop(struct kg_courier *courier);

int64_t kg_courier_count_waiting(const struct kg_courier *courier, struct kg_store *store);

#endif
