#include "server/http/session.h"

#include <microhttpd.h>
#include <string.h>

#include "validators/base/clock.h"
#include "validators/base/digest.h"

enum { SESSION_SECONDS = 30 * 24 * 3600 };

const char *kg_session_cookie_name(struct kg_database *database, const char *folder,
                                   struct kg_arena *arena, struct kg_error *err)
{
    struct kg_store *store = kg_store_acquire(database);
    const char *seed = kg_arena_printf(arena, "%s %s", kg_store_identity(store, arena), folder);
    char digest[KG_SHA256_HEX_SIZE];

    if (kg_store_release(store, err) != KG_OK)
        return NULL;
    kg_digest_sha256_hex(digest, seed, strlen(seed));
    return kg_arena_printf(arena, "kernelgate-%.12s", digest);
}

static const char *secret_of(const struct kg_request *req)
{
    return MHD_lookup_connection_value(req->connection, MHD_COOKIE_KIND, req->daemon->cookie_name);
}

bool kg_session_find(const struct kg_request *req, struct kg_api_token *token)
{
    const char *secret = secret_of(req);

    return secret && kg_store_find_session(req->store, secret, req->arena, token);
}

/* The cookie is SameSite=Lax, so that a link from a CI job opens signed in. */
static void set_cookie(struct kg_request *req, const char *secret, int seconds)
{
    kg_request_set_header(req, "Set-Cookie",
                          kg_arena_printf(req->arena,
                                          "%s=%s; Path=/; Max-Age=%d; HttpOnly; SameSite=Lax%s",
                                          req->daemon->cookie_name, secret, seconds,
                                          kg_request_is_encrypted(req) ? "; Secure" : ""));
}

/* It is looked up first, so that a stranger's cookie never holds up the one writer. */
static void forget(struct kg_request *req)
{
    struct kg_api_token token;

    if (kg_session_find(req, &token))
        kg_store_end_session(req->store, secret_of(req));
}

void kg_session_begin(struct kg_request *req, const struct kg_api_token *token)
{
    int64_t expires = kg_clock_now() + SESSION_SECONDS;

    forget(req);
    set_cookie(req, kg_store_begin_session(req->store, token->id, expires, req->arena),
               SESSION_SECONDS);
}

void kg_session_end(struct kg_request *req)
{
    forget(req);
    set_cookie(req, "", 0);
}
