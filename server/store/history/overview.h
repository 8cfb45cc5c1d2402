/* What the dashboard asks about projects as a whole. Texts belong to the arena. */
#ifndef KG_STORE_HISTORY_OVERVIEW_H
#define KG_STORE_HISTORY_OVERVIEW_H

#include "server/store/history/projects.h"
#include "server/store/trends/series.h"
#include "validators/base/text.h"

struct kg_open_count {
    int64_t day; /* its first second */
    int64_t count;
};

struct kg_open_counts {
    struct kg_open_count *items;
    size_t count, capacity;
};

/* How many violations a branch had open at the end of each day on which that changed. */
struct kg_open_counts kg_store_list_open_counts(struct kg_store *store, const char *project,
                                                const char *branch, struct kg_arena *arena);

/* The violation that a run's finding belongs to, in its own scope or else its baseline's; or 0. */
int64_t kg_store_find_violation(struct kg_store *store, const struct kg_run *run,
                                const char *fingerprint);

/* The project that was measured last; NULL if none was. */
const char *kg_store_latest_measured_project(struct kg_store *store, struct kg_arena *arena);
/* Those with measurements. The branch with the longest history is first, pull requests last. */
struct kg_texts kg_store_list_measured_branches(struct kg_store *store, const char *project,
                                                struct kg_arena *arena);
struct kg_texts kg_store_list_testbeds(struct kg_store *store, const char *project,
                                       const char *branch, struct kg_arena *arena);

#endif
