/* The daemon's webhooks. Each receiver has a sender. One more thread wakes the senders when there
 * is an event, and settles a project's state when one of its waivers expires. */
#ifndef KG_WEBHOOKS_WEBHOOKS_H
#define KG_WEBHOOKS_WEBHOOKS_H

#include "server/store/db/store.h"
#include "server/webhooks/receivers.h"

struct kg_webhooks;

/* Start it before anything can cause an event, and stop it after. It borrows the receivers and the
 * daemon's address. `rate` is the most messages a second for each receiver. */
struct kg_webhooks *kg_webhooks_start(struct kg_database *database,
                                      const struct kg_receivers *receivers, const char *address,
                                      int64_t rate);
void kg_webhooks_stop(struct kg_webhooks *webhooks);

/* A gauge of the events that each webhook has yet to take. */
void kg_webhooks_write_metrics(const struct kg_webhooks *webhooks, struct kg_store *store,
                               struct kg_buffer *out);

#endif
