/* A browser's session: its cookie holds a random secret, and the store says whose that is. */
#ifndef KG_HTTP_SESSION_H
#define KG_HTTP_SESSION_H

#include "server/http/request.h"

/* Browsers send a host's cookies to all of its ports, so each daemon's cookie has a name of its
 * own. It follows from the database and its folder, and so outlasts a restart. NULL on failure. */
const char *kg_session_cookie_name(struct kg_database *database, const char *folder,
                                   struct kg_arena *arena, struct kg_error *err);

/* False if the request has no cookie, or that of a session that has ended. */
bool kg_session_find(const struct kg_request *req, struct kg_api_token *token);

/* Each ends the session that the request came with, and sets the reply's cookie. */
void kg_session_begin(struct kg_request *req, const struct kg_api_token *token);
void kg_session_end(struct kg_request *req);

#endif
