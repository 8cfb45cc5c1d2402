/* Decides who is asking, and whether they may use the route. */
#ifndef KG_HTTP_ACCESS_H
#define KG_HTTP_ACCESS_H

#include "server/http/route.h"

/* Sets req->caller from the Authorization header or the session, or signs the browser in with its
 * form's token. Gives a reply with a status if the route is not open to the caller. */
struct kg_reply kg_access_admit(struct kg_request *req);

/* Sets req->caller for a request that has no route, and refuses nothing. */
struct kg_reply kg_access_identify(struct kg_request *req);

/* Refuses a project that is not the token's. NULL is no project. */
struct kg_reply kg_access_admit_project(struct kg_request *req, const char *project);
/* Refuses a branch that the token may send no run to. */
struct kg_reply kg_access_admit_branch(struct kg_request *req, const char *branch);

/* Whether HOST[:PORT] names this machine. */
bool kg_access_is_loopback(const char *host, struct kg_arena *arena);

#endif
