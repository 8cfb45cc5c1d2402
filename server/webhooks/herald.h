/* The thread that wakes the webhooks' couriers when there is news, and that settles a project's
 * state when one of its waivers expires. */
#ifndef KG_WEBHOOKS_HERALD_H
#define KG_WEBHOOKS_HERALD_H

#include "server/webhooks/courier.h"

struct kg_herald;

/* Start it before anything can cause an event, and stop it after. It borrows the receivers and the
 * daemon's address. */
struct kg_herald *kg_herald_start(struct kg_database *database,
                                  const struct kg_receivers *receivers, const char *address);
void kg_herald_stop(struct kg_herald *herald);

/* A gauge of the events that each webhook has yet to take. */
void kg_herald_write_metrics(const struct kg_herald *herald, struct kg_store *store,
                             struct kg_buffer *out);

#endif
