#include "server/http/access.h"

#include <arpa/inet.h>
#include <string.h>
#include <strings.h>

enum { COOKIE_SECONDS = 30 * 24 * 3600 };

bool kg_access_is_loopback(const char *host, struct kg_arena *arena)
{
    const char *name = *host == '[' ? kg_arena_strndup(arena, host + 1, strcspn(host + 1, "]"))
                                    : kg_arena_strndup(arena, host, strcspn(host, ":"));
    struct in6_addr v6;
    struct in_addr v4;

    return strcasecmp(name, "localhost") == 0 ||
           (inet_pton(AF_INET, name, &v4) == 1 && ntohl(v4.s_addr) >> 24 == IN_LOOPBACKNET) ||
           (inet_pton(AF_INET6, name, &v6) == 1 && IN6_IS_ADDR_LOOPBACK(&v6));
}

static bool has_foreign_origin(const struct kg_request *req)
{
    const char *origin = kg_request_header(req, "Origin"), *host = kg_request_header(req, "Host");
    const char *origin_host = origin ? strstr(origin, "://") : NULL;

    return origin && (!origin_host || !host || strcasecmp(origin_host + strlen("://"), host) != 0);
}

/* Another site must not act through a browser's cookie, nor reach an open daemon at all. */
static const char *why_foreign(const struct kg_request *req)
{
    const char *host = kg_request_header(req, "Host");
    bool no_auth = req->daemon->config->no_auth;

    if (no_auth && host && !kg_access_is_loopback(host, req->arena))
        return "with --no-auth, the Host header must name this machine";
    if ((no_auth || strcmp(req->route->method, "GET") != 0) && has_foreign_origin(req))
        return "the request comes from another origin";
    return NULL;
}

/* False for a bad Authorization header. A stale cookie merely signs nobody in. */
static bool identify(struct kg_request *req, const char *cookie)
{
    static const char scheme[] = "Bearer ";
    const char *header = kg_request_header(req, "Authorization");
    const struct kg_config *config = req->daemon->config;

    req->caller.role = config->no_auth ? KG_ADMIN : config->public_read ? KG_READ : KG_ANYONE;
    if (config->no_auth)
        return true;
    if (header)
        return strncasecmp(header, scheme, strlen(scheme)) == 0 &&
               kg_store_find_token(req->store,
                                   header + strlen(scheme) + strspn(header + strlen(scheme), " "),
                                   req->arena, &req->caller);
    if (cookie)
        kg_store_find_token(req->store, cookie, req->arena, &req->caller);
    return true;
}

struct kg_reply kg_access_admit(struct kg_request *req, const char *cookie)
{
    const struct kg_route *route = req->route;
    const char *foreign = why_foreign(req);

    if (foreign)
        return kg_reply_problem(req, KG_FORBIDDEN, "%s", foreign);
    if (!identify(req, cookie) && route->access != KG_ANYONE)
        return kg_reply_problem(req, KG_UNAUTHORIZED, "the token is unknown or revoked");
    if (req->caller.role < route->access && !req->caller.id)
        return kg_reply_problem(req, KG_UNAUTHORIZED,
                                "send a token as `Authorization: Bearer TOKEN`");
    if (req->caller.role < route->access)
        return kg_reply_problem(req, KG_FORBIDDEN, "this needs the role %s, and the token has %s",
                                kg_role_name(route->access), kg_role_name(req->caller.role));
    if (route->every_project && req->caller.project)
        return kg_reply_problem(req, KG_FORBIDDEN, "this needs a token that has no project");
    return kg_reply_empty(0);
}

struct kg_reply kg_access_admit_project(struct kg_request *req, const char *project)
{
    if (project && *project && req->caller.project && strcmp(project, req->caller.project) != 0)
        return kg_reply_problem(req, KG_FORBIDDEN, "the token is for the project %s only",
                                req->caller.project);
    return kg_reply_empty(0);
}

bool kg_access_is_encrypted(const struct kg_request *req)
{
    return req->daemon->config->tls_cert ||
           kg_text_equal(kg_request_header(req, "X-Forwarded-Proto"), "https");
}

void kg_access_set_cookie(struct kg_request *req, const char *secret)
{
    bool is_https = kg_access_is_encrypted(req);
    struct kg_buffer cookie = { 0 };

    kg_buffer_puts(&cookie, KG_COOKIE_NAME "=");
    kg_text_append_url(&cookie, secret ? secret : "", "");
    /* The cookie is SameSite=Lax, so that a link from a CI job opens signed in. */
    kg_buffer_printf(&cookie, "; Path=/; Max-Age=%d; HttpOnly; SameSite=Lax%s",
                     secret ? COOKIE_SECONDS : 0, is_https ? "; Secure" : "");
    kg_request_set_header(req, "Set-Cookie", kg_buffer_finish(&cookie, req->arena));
}
