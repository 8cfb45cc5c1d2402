/* What only the files of this folder use. */
#ifndef KG_WEBHOOKS_PRIVATE_H
#define KG_WEBHOOKS_PRIVATE_H

#include "server/store/db/store.h"
#include "server/store/state/events.h"
#include "server/webhooks/receivers.h"

/* message.c: what a webhook is sent. */

/* The JSON body. `address` is the daemon's own, with no slash at its end. */
const char *kg_webhook_message(const struct kg_webhook_event *event, const char *address,
                               struct kg_arena *arena);

/* sender.c: a thread that posts one receiver's events, in order, until each has been taken. */

struct kg_webhook_sender;

/* `number` names it in the log, and `address` is the daemon's own. The first event that it
 * will send is fixed before this returns. It borrows the receiver and the address. */
struct kg_webhook_sender *kg_webhook_sender_start(struct kg_database *database,
                                                  const struct kg_receiver *receiver, size_t number,
                                                  const char *address, int64_t rate);
void kg_webhook_sender_wake(struct kg_webhook_sender *sender);
/* A request that hangs is given up, and is sent again at the next start. */
void kg_webhook_sender_stop(struct kg_webhook_sender *sender);

int64_t kg_webhook_sender_count_waiting(const struct kg_webhook_sender *sender,
                                        struct kg_store *store);

#endif
