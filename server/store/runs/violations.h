/* Reading violations. Texts belong to the arena that is passed in. */
#ifndef KG_STORE_RUNS_VIOLATIONS_H
#define KG_STORE_RUNS_VIOLATIONS_H

#include "server/store/db/store.h"
#include "validators/engine/model/finding.h"

struct kg_violation {
    int64_t id;
    const char *project, *branch, *checker, *suite, *narrowing;
    const char *testbed;       /* or NULL */
    struct kg_finding finding; /* as last seen; `waived` is as of now */
    bool open;
    int64_t first_run, last_run, first_seen, last_seen, reopened;
};

struct kg_violations {
    struct kg_violation *items;
    size_t count, capacity;
};

/* NULL and 0 match anything. */
struct kg_violation_filter {
    int64_t id;
    const char *project, *branch, *checker, *suite, *testbed, *rule, *severity, *fingerprint;
    const char *path;  /* a file, or a folder for all below it */
    const char *state; /* "open" or "fixed" */
};

/* Newest first, with one more than the page's limit if there are more. The cursor is an id. */
struct kg_violations kg_store_list_violations(struct kg_store *store,
                                              const struct kg_violation_filter *filter,
                                              const struct kg_page *page, struct kg_arena *arena);

/* The identity of the scope's violation that has moved to this fingerprint, or NULL. */
const char *kg_store_find_moved_violation(struct kg_store *store, int64_t scope,
                                          const char *fingerprint, struct kg_arena *arena);
bool kg_store_has_moved_violations(struct kg_store *store, int64_t scope);

struct kg_event {
    const char *kind; /* "opened", "fixed" or "reopened" */
    int64_t run, time;
    const char *commit; /* or NULL */
};

struct kg_events {
    struct kg_event *items;
    size_t count, capacity;
};

/* Oldest first. */
struct kg_events kg_store_list_events(struct kg_store *store, int64_t violation,
                                      struct kg_arena *arena);

#endif
