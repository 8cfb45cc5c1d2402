/* Drops clients that are too slow. libmicrohttpd's own timeout counts idle time only, so a byte
 * now and then would hold a connection for ever. */
#ifndef KG_HTTP_DEADLINES_H
#define KG_HTTP_DEADLINES_H

#include "validators/base/memory.h"

/* With more than `max_connections`, the untrusted one that has waited longest is dropped.
 * NULL if its thread does not start. */
struct kg_deadlines *kg_deadlines_start(int64_t seconds, size_t max_connections);
/* After every deadline has been removed. Takes NULL. */
void kg_deadlines_stop(struct kg_deadlines *deadlines);

/* The socket must stay open until the deadline is removed. It starts untrusted. */
struct kg_deadline *kg_deadline_add(struct kg_deadlines *deadlines, int socket);
void kg_deadline_remove(struct kg_deadline *deadline);

/* Gives the client `seconds` from now, plus time to receive a reply of `bytes`. A client is trusted
 * while it has a request with a good token in progress. */
void kg_deadline_restart(struct kg_deadline *deadline, size_t bytes, bool trusted);
/* While the daemon is the one that takes time, the client's clock stands still. */
void kg_deadline_pause(struct kg_deadline *deadline);
/* The `bytes` that a trusted client has sent extend its deadline, to at most `seconds` from now. */
void kg_deadline_resume(struct kg_deadline *deadline, size_t bytes);

#endif
