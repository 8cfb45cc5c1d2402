/* The stories of a scope's violations while the ledger retells them from one run on. Runs are
 * numbered by their arrival in the scope. */
#ifndef KG_STORE_HISTORY_STORIES_H
#define KG_STORE_HISTORY_STORIES_H

#include "server/store/db/store.h"
#include "validators/base/map.h"

struct kg_sighting {
    int64_t run, arrival, finding; /* all 0 for none */
};

/* These are a violation's columns. */
struct kg_story_row {
    int64_t finding, open, first_run, last_run, reopened;
};

struct kg_story {
    int64_t id; /* 0 until it is stored */
    const char *identity;
    struct kg_story_row stored;
    struct kg_sighting stored_last;

    int64_t first_run, reopened;
    bool open, open_at_start;
    bool was_open;           /* at this point of the stored story */
    struct kg_sighting last; /* since the start */
};

/* A turn is a run that opened, fixed or reopened a violation. */
struct kg_turn {
    struct kg_story *story;
    int64_t run, arrival;
    enum { KG_OPENED, KG_FIXED, KG_REOPENED } kind;
};

struct kg_stories {
    struct kg_store *store;
    struct kg_arena arena;
    int64_t scope, start;
    int64_t current_run; /* as stored */
    KG_VECTOR(struct kg_story *) all;
    size_t differing; /* how many are open in one telling and not in the other */

    /* The rest is private. */
    struct kg_map by_id, by_identity, by_finding;
    KG_VECTOR(struct kg_turn) stored_turns, new_turns;
    size_t turns_passed;
    bool scope_is_empty;
};

/* Loads those that are open or have a turn from `start` on, as they stood just before it. */
void kg_stories_load(struct kg_stories *stories, struct kg_store *store, int64_t scope,
                     int64_t start);
/* The story that a finding's row belongs to, which may be a new one. NULL if the store fails. */
struct kg_story *kg_stories_of_finding(struct kg_stories *stories, int64_t finding);

/* Opens the story at this run if it is closed, and closes it if it is open. */
void kg_stories_turn(struct kg_stories *stories, struct kg_story *story, int64_t run);
/* Follows the stored telling up to this arrival, whose turns the new telling then replaces. */
void kg_stories_pass(struct kg_stories *stories, int64_t arrival);
/* Ends the retelling: the stored turns that have not been passed stay. */
void kg_stories_join(struct kg_stories *stories);
/* Writes what differs, and frees all. Each story's `last` must be its last sighting of all. */
void kg_stories_save(struct kg_stories *stories, int64_t current_run);

#endif
