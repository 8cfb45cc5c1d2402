/* One request's way through libmicrohttpd: head, body pieces, reply, clean-up. */
#ifndef KG_HTTP_EXCHANGE_H
#define KG_HTTP_EXCHANGE_H

#include <microhttpd.h>

#include "server/http/route.h"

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

#endif
