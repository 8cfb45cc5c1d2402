/* One request, as a handler sees it. Its parameters have been checked against the route's table,
 * and are UTF-8, so the getters cannot fail. */
#ifndef KG_HTTP_REQUEST_H
#define KG_HTTP_REQUEST_H

#include <jansson.h>

#include "server/daemon.h"
#include "server/store/runs/tokens.h"

enum { KG_DEFAULT_LIMIT = 100, KG_MAX_LIMIT = 1000 };

struct kg_pair {
    const char *name, *value;
};

struct kg_pairs {
    struct kg_pair *items;
    size_t count, capacity;
};

/* What was wrong with a form, for the page that shows the form again. */
struct kg_mistake {
    const char *message; /* NULL when there is none */
    /* These are set when the form was posted; else the mistake is in the page's own query. */
    const char *action, *page; /* the path that it was posted to, and the address of its page */
    struct kg_pairs fields;
};

struct kg_request {
    struct kg_daemon *daemon;
    struct MHD_Connection *connection;
    const struct kg_site *site;
    const struct kg_route *route;
    struct kg_arena *arena; /* lives until the reply has been sent */
    struct kg_store *store;

    const char *method, *path;
    int64_t id;       /* the path's {id} */
    const char *name; /* what any other {placeholder} matched */
    struct kg_pairs parameters, headers, reply_headers;
    struct kg_pairs typed; /* on a page: the parameters as they were sent, bad ones too */
    struct kg_mistake mistake;
    const char *form_token; /* a posted form's field `token`, which is kept out of both lists */
    json_t *json;
    struct kg_upload *upload;

    /* Who is asking. Its id is 0 when there is no token. Pass its project to every lookup by id. */
    struct kg_api_token caller;
};

/* NULL when absent. */
const char *kg_pairs_find(const struct kg_pairs *pairs, const char *name);
const char *kg_request_header(const struct kg_request *req, const char *name);
const char *kg_request_text(const struct kg_request *req, const char *name);
/* A path to filter by, normalised except for a leading "./"; NULL when absent or ".". */
const char *kg_request_path(const struct kg_request *req, const char *name);
int64_t kg_request_integer(const struct kg_request *req, const char *name, int64_t absent);
/* KG_NO_TIME when absent. For `to`, a date alone means the end of that day. */
int64_t kg_request_time(const struct kg_request *req, const char *name);

/* The project to filter by: the token's, else the parameter, else NULL. */
const char *kg_request_project(const struct kg_request *req);

/* A cursor says where a page of a list starts. It is two integers, with a dot between them. */
const char *kg_cursor_format(struct kg_arena *arena, int64_t first, int64_t second);
/* Checks a cursor, for a parameter's row. */
const char *kg_cursor_normalise(const char *text, struct kg_arena *arena, struct kg_error *err);
/* The page that is asked for by `limit` and `cursor`. */
struct kg_page kg_request_page(const struct kg_request *req);

/* Whether the client speaks TLS, to the daemon or to a proxy that says so. */
bool kg_request_is_encrypted(const struct kg_request *req);

/* Adds a header to the reply. Both texts must outlive the request, or be in its arena. */
void kg_request_set_header(struct kg_request *req, const char *name, const char *value);

#endif
