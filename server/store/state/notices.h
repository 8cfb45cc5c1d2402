/* The events that webhooks are told of, and how far each webhook has got. */
#ifndef KG_STORE_STATE_NOTICES_H
#define KG_STORE_STATE_NOTICES_H

#include "server/store/db/store.h"
#include "validators/base/text.h"

struct kg_notice {
    int64_t id, created;
    const char *project, *branch;
    const char *state;  /* the new state of the project, or of the alert */
    int64_t alert, run; /* or 0; without an alert it tells of the project's state */
    const char *detail; /* the reason in words, or "" */
};

/* Inside the write transaction that causes it. The id and the time are set here. */
void kg_store_add_notice(struct kg_store *store, const struct kg_notice *notice);

/* Which notices a receiver still needs. */
struct kg_notice_filter {
    int64_t after;
    const char *projects; /* a JSON array of names, or NULL for all */
};

/* The oldest of them. */
bool kg_store_next_notice(struct kg_store *store, const struct kg_notice_filter *filter,
                          struct kg_arena *arena, struct kg_notice *notice);
int64_t kg_store_count_notices(struct kg_store *store, const struct kg_notice_filter *filter);

/* The last notice that the receiver needs no more. A new one needs none from before now. */
int64_t kg_store_get_served(struct kg_store *store, const char *receiver);

/* Each of these is at most one transaction. */
void kg_store_set_served(struct kg_store *store, const char *receiver, int64_t notice);
/* `kept` is a list of digests, separated by spaces. */
void kg_store_forget_receivers(struct kg_store *store, const char *kept);
void kg_store_drop_notices(struct kg_store *store, int64_t before);

#endif
