/* The listening socket, and libmicrohttpd with a thread for each connection. */
#ifndef KG_HTTP_LISTENER_H
#define KG_HTTP_LISTENER_H

#include "server/daemon.h"
#include "server/http/route.h"

/* Binds the address. NULL on failure. */
struct kg_listener *kg_listener_new(const struct kg_config *config, struct kg_error *err);
enum kg_result kg_listener_start(struct kg_listener *listener, struct kg_daemon *daemon,
                                 const struct kg_site *site, struct kg_error *err);
const char *kg_listener_url(const struct kg_listener *listener);

/* Refuses new connections. */
void kg_listener_quiesce(struct kg_listener *listener);
/* Gives the requests in progress a moment to end, then closes their connections. */
void kg_listener_stop(struct kg_listener *listener);
void kg_listener_free(struct kg_listener *listener);

#endif
