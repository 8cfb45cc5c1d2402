/* The events that webhooks are told of, and how far each webhook has got. */
#ifndef KG_STORE_STATE_EVENTS_H
#define KG_STORE_STATE_EVENTS_H

#include "server/store/db/store.h"
#include "validators/base/text.h"

struct kg_webhook_event {
    int64_t id, created;
    const char *project, *branch;
    const char *state;  /* the new state of the project, or of the alert */
    int64_t alert, run; /* or 0; without an alert it tells of the project's state */
    const char *detail; /* the reason in words, or "" */
};

/* Inside the write transaction that causes it. The id and the time are set here. */
void kg_store_add_webhook_event(struct kg_store *store, const struct kg_webhook_event *event);

/* Which events a receiver still needs. */
struct kg_webhook_event_filter {
    int64_t after;
    const char *projects; /* a JSON array of names, or NULL for all */
};

/* The oldest of them. */
bool kg_store_next_webhook_event(struct kg_store *store,
                                 const struct kg_webhook_event_filter *filter,
                                 struct kg_arena *arena, struct kg_webhook_event *event);
int64_t kg_store_count_webhook_events(struct kg_store *store,
                                      const struct kg_webhook_event_filter *filter);

/* The last event that the receiver needs no more. A new one needs none from before now. */
int64_t kg_store_get_served(struct kg_store *store, const char *receiver);

/* Each of these is at most one transaction. */
void kg_store_set_served(struct kg_store *store, const char *receiver, int64_t event);
/* `kept` is a list of digests, separated by spaces. */
void kg_store_forget_receivers(struct kg_store *store, const char *kept);
void kg_store_drop_webhook_events(struct kg_store *store, int64_t before);

#endif
