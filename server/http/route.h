/* The route table's rows. Routing, access, parameter checks and OpenAPI all derive from them. */
#ifndef KG_HTTP_ROUTE_H
#define KG_HTTP_ROUTE_H

#include "server/http/reply.h"
#include "validators/engine/model/option.h"

/* clang-format off */
#define KG_PROJECT_PARAMETER \
    { "project", .help = "Only this project. A token with a project implies it." }
#define KG_LIMIT_PARAMETER \
    { "limit", KG_OPTION_INTEGER, "Most items. Default: 100.", .min = 1, .max = KG_MAX_LIMIT }
#define KG_CURSOR_PARAMETER \
    { "cursor", .help = "The `next` of the page before.", .normalise = kg_cursor_normalise }
/* clang-format on */

enum kg_body_kind {
    KG_NO_BODY,
    KG_JSON_BODY,   /* an object, in req->json */
    KG_FORM_BODY,   /* its fields count as parameters */
    KG_UPLOAD_BODY, /* streamed to req->upload, which `begin` makes */
};

/* One way to succeed. `schema` is a name in static/openapi*.json, or NULL for no JSON. */
struct kg_answer {
    unsigned status;
    const char *schema, *description;
    bool is_list; /* a page of them */
};

/* A list ends with a NULL method. A GET route answers HEAD too. */
struct kg_route {
    const char *method;
    const char *path; /* may hold one {id}, or one {anything else} that matches any text */
    enum kg_role access;
    const char *summary;
    const struct kg_option *parameters; /* any other is refused */
    bool checker_options;               /* the checkers' options are parameters too */
    enum kg_body_kind body;
    const char *body_schema;
    struct kg_answer answers[3];
    const char *other_media_type; /* of a successful reply, besides or instead of JSON */
    bool is_page;                 /* problems are HTML; parameters.h says what else differs */
    bool every_project;           /* refused to a token with a project */

    /* Optional: called before the body arrives. A reply with a status refuses the request. */
    struct kg_reply (*begin)(struct kg_request *req);
    /* req->store is open, for a GET in a read transaction. If it fails, the client gets a 500
     * whatever the handler returns. */
    struct kg_reply (*handle)(struct kg_request *req);
};

struct kg_site {
    const struct kg_route *const *tables; /* ends with NULL */
    /* Writes a problem's body as a page; for a 401, with the sign-in form. */
    void (*write_problem_page)(struct kg_request *req, struct kg_reply *reply);
};

/* Sets req->route, and req->id or req->name; else gives the 404 or 405. */
struct kg_reply kg_route_find(const struct kg_site *site, struct kg_request *req);

#endif
