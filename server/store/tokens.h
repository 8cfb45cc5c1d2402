/* Access tokens. The database holds only their digests. */
#ifndef KG_STORE_TOKENS_H
#define KG_STORE_TOKENS_H

#include "server/store/store.h"

/* Each role may do what those before it may. */
enum kg_role { KG_ANYONE, KG_READ, KG_WRITE, KG_ADMIN };

struct kg_api_token {
    int64_t id;
    const char *name;
    enum kg_role role;
    const char *project; /* the only one that it reaches, or NULL */
    bool initial;
    int64_t created, revoked; /* revoked is KG_NO_TIME for one in use */
};

struct kg_tokens {
    struct kg_api_token *items;
    size_t count, capacity;
};

const char *kg_role_name(enum kg_role role);
/* KG_ANYONE for an unknown name. */
enum kg_role kg_role_named(const char *name);

char *kg_token_generate(struct kg_arena *arena);

/* One transaction. */
void kg_store_add_token(struct kg_store *store, const struct kg_api_token *token,
                        const char *secret);
/* False for one that is unknown or revoked. */
bool kg_store_find_token(struct kg_store *store, const char *secret, struct kg_arena *arena,
                         struct kg_api_token *token);
/* Oldest first, revoked ones too. */
struct kg_tokens kg_store_list_tokens(struct kg_store *store, struct kg_arena *arena);
/* Those in use that have this id, or this name; gives their number. One transaction. */
int64_t kg_store_revoke_tokens(struct kg_store *store, int64_t id, const char *name);
/* Whether the first start has made its token, revoked since or not. */
bool kg_store_has_initial_token(struct kg_store *store);

#endif
