#include "server/http/access.h"

#include <arpa/inet.h>
#include <string.h>
#include <strings.h>

#include "server/branch.h"
#include "server/http/session.h"
#include "validators/base/clock.h"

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

    /* Anyone on the network can forge the plain HTTP pages of the same host. */
    if (origin && kg_request_is_encrypted(req) && !kg_text_starts_with(origin, "https://"))
        return true;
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

/* Sets req->caller, or else gives why the token is no good. */
static const char *accept_token(struct kg_request *req, const char *secret)
{
    struct kg_api_token token;

    if (!kg_store_find_token(req->store, secret, req->arena, &token))
        return "the token is unknown or revoked";
    if (kg_token_has_expired(&token))
        return kg_arena_printf(req->arena, "the token expired at %s",
                               kg_clock_format(req->arena, token.expires));
    req->caller = token;
    return NULL;
}

/* Gives what is wrong with the Authorization header, or NULL. A stale cookie merely signs nobody
 * in. */
static const char *identify(struct kg_request *req)
{
    static const char scheme[] = "Bearer ";
    const char *header = kg_request_header(req, "Authorization");
    const struct kg_config *config = req->daemon->config;

    req->caller.role = config->no_auth ? KG_ADMIN : config->public_read ? KG_READ : KG_ANYONE;
    if (config->no_auth)
        return NULL;
    if (!header) {
        kg_session_find(req, &req->caller);
        return NULL;
    }
    const char *secret = strncasecmp(header, scheme, strlen(scheme)) ? "" : header + strlen(scheme);
    return accept_token(req, secret + strspn(secret, " "));
}

struct kg_reply kg_access_identify(struct kg_request *req)
{
    identify(req);
    return kg_reply_empty(0);
}

static const char *why_role_is_too_low(const struct kg_request *req)
{
    if (req->caller.role >= req->route->access)
        return NULL;
    return kg_arena_printf(req->arena, "this needs the role %s, and the token has %s",
                           kg_role_name(req->route->access), kg_role_name(req->caller.role));
}

/* Only a token that may send the form begins a session, so that the form can be offered again. */
static const char *sign_in(struct kg_request *req)
{
    struct kg_texts lines = kg_text_split(req->arena, req->form_token, "\r\n");
    struct kg_api_token before = req->caller;
    const char *fault = accept_token(req, lines.count == 1 ? lines.items[0] : "");

    if (fault || (fault = why_role_is_too_low(req)))
        req->caller = before;
    else
        kg_session_begin(req, &req->caller);
    return fault;
}

struct kg_reply kg_access_admit(struct kg_request *req)
{
    const struct kg_route *route = req->route;
    const char *fault = why_foreign(req);

    if (fault)
        return kg_reply_problem(req, KG_FORBIDDEN, "%s", fault);
    if ((fault = identify(req)) && route->access != KG_ANYONE)
        return kg_reply_problem(req, KG_UNAUTHORIZED, "%s", fault);
    if (req->form_token && !req->daemon->config->no_auth && (fault = sign_in(req)))
        return kg_reply_problem(req, KG_UNAUTHORIZED, "%s", fault);
    if (req->caller.role < route->access && !req->caller.id)
        return kg_reply_problem(req, KG_UNAUTHORIZED,
                                "send a token as `Authorization: Bearer TOKEN`");
    if ((fault = why_role_is_too_low(req)))
        return kg_reply_problem(req, KG_FORBIDDEN, "%s", fault);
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

struct kg_reply kg_access_admit_branch(struct kg_request *req, const char *branch)
{
    if (req->caller.pull_requests_only && !kg_branch_is_pull_request(branch))
        return kg_reply_problem(req, KG_FORBIDDEN,
                                "the token is for pull requests only, so `branch` must start "
                                "with " KG_PULL_REQUEST_PREFIX);
    return kg_reply_empty(0);
}
