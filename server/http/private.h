/* What only the files of this folder use. */
#ifndef KG_HTTP_PRIVATE_H
#define KG_HTTP_PRIVATE_H

#include <microhttpd.h>

#include "server/config.h"
#include "server/http/route.h"
#include "validators/base/memory.h"

/* deadlines.c: drops clients that are too slow. libmicrohttpd's own timeout counts idle time only,
 * so a byte now and then would hold a connection for ever. */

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

/* exchange.c: takes one request through its stages: head, body, reply and clean-up. */

struct kg_exchange;

/* Takes the request's head: route, access, parameters. */
struct kg_exchange *kg_exchange_new(struct kg_daemon *daemon, const struct kg_site *site,
                                    struct MHD_Connection *connection, const char *method,
                                    const char *path);
/* Whether to answer before the body, because the request is refused and its body is large or has
 * not been sent. That closes the connection, so otherwise the answer waits. */
bool kg_exchange_answers_early(const struct kg_exchange *exchange);
/* Whether it came with a good token, or --no-auth stands in for one. */
bool kg_exchange_is_trusted(const struct kg_exchange *exchange);
/* MHD_NO drops the connection. */
enum MHD_Result kg_exchange_receive(struct kg_exchange *exchange, const char *bytes, size_t size);
/* Makes the reply, and gives its size. */
size_t kg_exchange_handle(struct kg_exchange *exchange);
enum MHD_Result kg_exchange_send(struct kg_exchange *exchange);
void kg_exchange_free(struct kg_exchange *exchange);

/* tls.c: loads the certificate and key for HTTPS. */

/* Without this, GnuTLS would also accept TLS 1.0 and 1.1. */
#define KG_TLS_PRIORITIES "NORMAL:-VERS-ALL:+VERS-TLS1.3:+VERS-TLS1.2"

struct kg_tls {
    char *certificate, *key; /* PEM */
};

/* Reads --tls-cert and --tls-key into the arena, and checks that they belong together. */
enum kg_result kg_tls_load(struct kg_tls *tls, const struct kg_config *config,
                           struct kg_arena *arena, struct kg_error *err);

#endif
