#include "server/store/runs/tokens.h"

#include <openssl/rand.h>
#include <stdlib.h>
#include <string.h>

#include "server/store/db/sql.h"
#include "validators/base/digest.h"
#include "validators/base/text.h"

/* A team may share a token, but signing in again and again must not fill the disk. */
enum { MAX_SESSIONS_OF_TOKEN = 1000 };

static const char *const role_names[] = {
    [KG_ANYONE] = "none", [KG_READ] = "read", [KG_WRITE] = "write", [KG_ADMIN] = "admin"
};

const char *kg_role_name(enum kg_role role)
{
    return role_names[role];
}

enum kg_role kg_role_named(const char *name)
{
    for (size_t role = KG_READ; role < KG_COUNT(role_names); role++) {
        if (kg_text_equal(role_names[role], name))
            return (enum kg_role)role;
    }
    return KG_ANYONE;
}

/* It has 256 random bits, so a plain digest of it is enough to store. */
static char *generate_secret(const char *prefix, struct kg_arena *arena)
{
    unsigned char random[32];
    char hex[2 * sizeof random + 1];

    if (RAND_bytes(random, sizeof random) != 1)
        abort();
    kg_text_hex(hex, random, sizeof random);
    return kg_arena_printf(arena, "%s%s", prefix, hex);
}

/* The prefix helps secret scanners. */
char *kg_token_generate(struct kg_arena *arena)
{
    return generate_secret("kg_", arena);
}

bool kg_token_has_expired(const struct kg_api_token *token)
{
    return token->expires != KG_NO_TIME && token->expires <= kg_clock_now();
}

void kg_store_add_token(struct kg_store *store, const struct kg_api_token *token,
                        const char *secret)
{
    char digest[KG_SHA256_HEX_SIZE];

    kg_digest_sha256_hex(digest, secret, strlen(secret));
    kg_store_begin_write(store);
    KG_EXECUTE(store,
               "INSERT INTO token (digest, name, role, project, pull_requests_only, initial,"
               " created, expires) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
               TEXT(digest), TEXT(token->name), TEXT(kg_role_name(token->role)),
               TEXT(token->project), INT(token->pull_requests_only), INT(token->initial),
               INT(kg_clock_now()), TIME(token->expires));
    kg_store_commit(store);
}

#define SELECT_TOKENS                                                                              \
    "SELECT id, name, role, project, pull_requests_only, initial, created, revoked, expires"       \
    " FROM token"

static struct kg_api_token token_from(struct kg_query *row, struct kg_arena *arena)
{
    struct kg_api_token token = { .id = kg_sql_int(row) };

    token.name = kg_sql_text(row, arena);
    token.role = kg_role_named(kg_sql_text(row, NULL));
    token.project = kg_sql_text(row, arena);
    token.pull_requests_only = kg_sql_int(row);
    token.initial = kg_sql_int(row);
    token.created = kg_sql_time(row);
    token.revoked = kg_sql_time(row);
    token.expires = kg_sql_time(row);
    return token;
}

static bool read_token(struct kg_query row, struct kg_arena *arena, struct kg_api_token *token)
{
    if (!kg_sql_next(&row))
        return false;
    *token = token_from(&row, arena);
    kg_sql_close(&row);
    return true;
}

bool kg_store_find_token(struct kg_store *store, const char *secret, struct kg_arena *arena,
                         struct kg_api_token *token)
{
    char digest[KG_SHA256_HEX_SIZE];

    kg_digest_sha256_hex(digest, secret, strlen(secret));
    return read_token(
        KG_QUERY(store, SELECT_TOKENS " WHERE digest = ? AND revoked IS NULL", TEXT(digest)), arena,
        token);
}

struct kg_tokens kg_store_list_tokens(struct kg_store *store, struct kg_arena *arena)
{
    struct kg_query row = KG_QUERY(store, SELECT_TOKENS " ORDER BY id", NO_VALUES);
    struct kg_tokens tokens = { 0 };

    while (kg_sql_next(&row))
        KG_PUSH(arena, &tokens, token_from(&row, arena));
    return tokens;
}

int64_t kg_store_revoke_tokens(struct kg_store *store, int64_t id, const char *name)
{
    kg_store_begin_write(store);
    int64_t count = KG_EXECUTE(
        store, "UPDATE token SET revoked = ? WHERE (id = ? OR name = ?) AND revoked IS NULL",
        INT(kg_clock_now()), ID(id), TEXT(name));
    return kg_store_commit(store) ? count : 0;
}

bool kg_store_has_initial_token(struct kg_store *store)
{
    return KG_SELECT_INT(store, "SELECT 1 FROM token WHERE initial", NO_VALUES);
}

const char *kg_store_identity(struct kg_store *store, struct kg_arena *arena)
{
    struct kg_query row = KG_QUERY(store, "SELECT digest FROM token WHERE initial", NO_VALUES);
    const char *digest = kg_sql_next(&row) ? kg_sql_text(&row, arena) : "";

    kg_sql_close(&row);
    return digest;
}

const char *kg_store_begin_session(struct kg_store *store, int64_t token, int64_t expires,
                                   struct kg_arena *arena)
{
    const char *secret = generate_secret("", arena);
    char digest[KG_SHA256_HEX_SIZE];

    kg_digest_sha256_hex(digest, secret, strlen(secret));
    kg_store_begin_write(store);
    KG_EXECUTE(store, "INSERT INTO session (digest, token, expires) VALUES (?, ?, ?)", TEXT(digest),
               INT(token), INT(expires));
    KG_EXECUTE(store,
               "DELETE FROM session WHERE expires <= ? OR id IN"
               " (SELECT id FROM session WHERE token = ? ORDER BY id DESC LIMIT -1 OFFSET ?)",
               INT(kg_clock_now()), INT(token), INT(MAX_SESSIONS_OF_TOKEN));
    kg_store_commit(store);
    return secret;
}

bool kg_store_find_session(struct kg_store *store, const char *secret, struct kg_arena *arena,
                           struct kg_api_token *token)
{
    char digest[KG_SHA256_HEX_SIZE];

    kg_digest_sha256_hex(digest, secret, strlen(secret));
    return read_token(KG_QUERY(store,
                               SELECT_TOKENS
                               " WHERE revoked IS NULL AND coalesce(expires > ?2, true)"
                               " AND id = (SELECT token FROM session"
                               "  WHERE session.digest = ?1 AND session.expires > ?2)",
                               TEXT(digest), INT(kg_clock_now())),
                      arena, token);
}

void kg_store_end_session(struct kg_store *store, const char *secret)
{
    char digest[KG_SHA256_HEX_SIZE];

    kg_digest_sha256_hex(digest, secret, strlen(secret));
    kg_store_begin_write(store);
    KG_EXECUTE(store, "DELETE FROM session WHERE digest = ?", TEXT(digest));
    kg_store_commit(store);
}
