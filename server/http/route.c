#include "server/http/route.h"

#include <string.h>

static bool matches(const char *pattern, struct kg_request *req)
{
    const char *open = strchr(pattern, '{');

    if (!open)
        return strcmp(pattern, req->path) == 0;
    const char *suffix = strchr(open, '}') + 1;
    size_t before = (size_t)(open - pattern), length = strlen(req->path);
    if (length <= before + strlen(suffix) || strncmp(pattern, req->path, before) != 0 ||
        !kg_text_ends_with(req->path, suffix))
        return false;
    req->name = kg_arena_strndup(req->arena, req->path + before, length - before - strlen(suffix));
    return !kg_text_starts_with(open, "{id}") ||
           kg_text_to_integer(req->name, 1, INT64_MAX, &req->id);
}

struct kg_reply kg_route_find(const struct kg_site *site, struct kg_request *req)
{
    const char *method = strcmp(req->method, "HEAD") == 0 ? "GET" : req->method;
    struct kg_texts others = { 0 };

    for (const struct kg_route *const *table = site->tables; *table; table++) {
        for (const struct kg_route *route = *table; route->method; route++) {
            if (!matches(route->path, req))
                continue;
            if (strcmp(route->method, method) == 0) {
                req->route = route;
                return kg_reply_empty(0);
            }
            KG_PUSH(req->arena, &others, route->method);
        }
    }
    if (others.count == 0)
        return kg_reply_problem(req, KG_UNKNOWN_RESOURCE, "there is nothing at %s", req->path);
    const char *allowed = kg_text_join(req->arena, &others, ", ");
    kg_request_set_header(req, "Allow", allowed);
    return kg_reply_problem(req, KG_WRONG_METHOD, "%s takes %s", req->path, allowed);
}
