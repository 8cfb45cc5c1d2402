/* Who may do what. */
#ifndef KG_HTTP_ACCESS_H
#define KG_HTTP_ACCESS_H

#include "server/http/route.h"

#define KG_COOKIE_NAME "kernelgate"

/* Sets req->caller from the Authorization header or the cookie, which may be NULL. Gives a reply
 * with a status if the route is not open to them. */
struct kg_reply kg_access_admit(struct kg_request *req, const char *cookie);

/* Refuses a project that is not the token's. NULL is no project. */
struct kg_reply kg_access_admit_project(struct kg_request *req, const char *project);

/* Whether the client speaks TLS, to the daemon or to a proxy that says so. */
bool kg_access_is_encrypted(const struct kg_request *req);

/* Signs the browser in with a token, or out with NULL. */
void kg_access_set_cookie(struct kg_request *req, const char *secret);

/* Whether HOST[:PORT] names this machine. */
bool kg_access_is_loopback(const char *host, struct kg_arena *arena);

#endif
