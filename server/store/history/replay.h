/* A scope's violations while the ledger replays its runs from one on. Runs are numbered by their
 * arrival in the scope. */
#ifndef KG_STORE_HISTORY_REPLAY_H
#define KG_STORE_HISTORY_REPLAY_H

#include "server/store/db/store.h"
#include "validators/base/map.h"

struct kg_last_seen {
    int64_t run, arrival, finding; /* all 0 for none */
};

/* These are a violation's columns. */
struct kg_violation_row {
    int64_t finding, open, first_run, last_run, reopened;
};

struct kg_replayed_violation {
    int64_t id; /* 0 until it is stored */
    const char *identity;
    struct kg_violation_row stored;
    struct kg_last_seen stored_last;

    int64_t first_run, reopened;
    bool open, open_at_start;
    bool was_open;            /* at this point of the stored history */
    struct kg_last_seen last; /* since the start */
};

/* A run that opened, fixed or reopened a violation. */
struct kg_replay_event {
    struct kg_replayed_violation *violation;
    int64_t run, arrival;
    enum { KG_OPENED, KG_FIXED, KG_REOPENED } kind;
};

struct kg_replay {
    struct kg_store *store;
    struct kg_arena arena;
    int64_t scope, start;
    int64_t current_run; /* as stored */
    KG_VECTOR(struct kg_replayed_violation *) all;
    size_t differing; /* how many are open in only one of the replay and the stored history */

    /* The rest is private. */
    struct kg_map by_id, by_identity, by_finding;
    KG_VECTOR(struct kg_replay_event) stored_events, new_events;
    size_t events_passed;
    bool scope_is_empty;
};

/* Loads those that are open or have an event from `start` on, as they stood just before it. */
void kg_replay_load(struct kg_replay *replay, struct kg_store *store, int64_t scope, int64_t start);
/* The violation that a finding's row belongs to, which may be a new one. NULL if the store fails.
 */
struct kg_replayed_violation *kg_replay_violation_of(struct kg_replay *replay, int64_t finding);

/* Opens the violation at this run if it is closed, and closes it if it is open. */
void kg_replay_toggle(struct kg_replay *replay, struct kg_replayed_violation *violation,
                      int64_t run);
/* Passes the stored events up to this arrival, which the new ones replace. */
void kg_replay_advance(struct kg_replay *replay, int64_t arrival);
/* Ends the replay. The stored events that have not been passed stay. */
void kg_replay_finish(struct kg_replay *replay);
/* Writes what differs, and frees all. Each violation's `last` must be the last run of all to see
 * it. */
void kg_replay_save(struct kg_replay *replay, int64_t current_run);

#endif
