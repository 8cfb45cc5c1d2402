/* Access tokens, and the sessions of browsers that have signed in with one. The database holds only
 * the digests of their secrets. */
#ifndef KG_STORE_RUNS_TOKENS_H
#define KG_STORE_RUNS_TOKENS_H

#include "server/store/db/store.h"

/* Each role may do what those before it may. */
enum kg_role { KG_ANYONE, KG_READ, KG_WRITE, KG_ADMIN };

struct kg_api_token {
    int64_t id;
    const char *name;
    enum kg_role role;
    const char *project;     /* the only one that it reaches, or NULL */
    bool pull_requests_only; /* it sends runs only to the branches of pull requests */
    bool initial;
    int64_t created, revoked, expires; /* the last two may be KG_NO_TIME */
};

struct kg_tokens {
    struct kg_api_token *items;
    size_t count, capacity;
};

const char *kg_role_name(enum kg_role role);
/* KG_ANYONE for an unknown name. */
enum kg_role kg_role_named(const char *name);

char *kg_token_generate(struct kg_arena *arena);
bool kg_token_has_expired(const struct kg_api_token *token);

/* One transaction. */
void kg_store_add_token(struct kg_store *store, const struct kg_api_token *token,
                        const char *secret);
/* False for one that is unknown or revoked. One that has expired is found, so that its holder can
 * be told. */
bool kg_store_find_token(struct kg_store *store, const char *secret, struct kg_arena *arena,
                         struct kg_api_token *token);
/* Oldest first, revoked ones too. */
struct kg_tokens kg_store_list_tokens(struct kg_store *store, struct kg_arena *arena);
/* Those in use that have this id, or this name; gives their number. One transaction. */
int64_t kg_store_revoke_tokens(struct kg_store *store, int64_t id, const char *name);
/* Whether the first start has made its token, revoked since or not. */
bool kg_store_has_initial_token(struct kg_store *store);
/* A text that no other database has, and that never changes. It must not be shown. */
const char *kg_store_identity(struct kg_store *store, struct kg_arena *arena);

/* Gives the new session's secret. One transaction. */
const char *kg_store_begin_session(struct kg_store *store, int64_t token, int64_t expires,
                                   struct kg_arena *arena);
/* Gives its token. False if either of them has ended. */
bool kg_store_find_session(struct kg_store *store, const char *secret, struct kg_arena *arena,
                           struct kg_api_token *token);
/* One transaction. */
void kg_store_end_session(struct kg_store *store, const char *secret);

#endif
