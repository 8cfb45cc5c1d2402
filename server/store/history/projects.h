/* Listing, configuring and removing projects. Texts belong to the arena. */
#ifndef KG_STORE_HISTORY_PROJECTS_H
#define KG_STORE_HISTORY_PROJECTS_H

#include "server/store/state/queue.h"
#include "validators/base/text.h"

/* Of those that have runs, sorted; all of them, or only the one given. */
struct kg_texts kg_store_list_project_names(struct kg_store *store, const char *only,
                                            struct kg_arena *arena);

/* These are of all its branches. */
struct kg_project_counts {
    int64_t runs, last_run, open_violations;
};

struct kg_project_counts kg_store_count_project(struct kg_store *store, const char *project);
/* With a NULL branch, it counts those of all. */
size_t kg_store_count_open_alerts(struct kg_store *store, const char *project, const char *branch);

/* The branches of one project, or with NULL of all; sorted, and without pull requests. */
struct kg_texts kg_store_list_branches(struct kg_store *store, const char *project,
                                       struct kg_arena *arena);

/* One transaction. With NULL, the choice is taken back. */
void kg_store_set_default_branch(struct kg_store *store, const char *project, const char *branch);

/* One transaction, which hides the project, closes it to new runs, and takes its unfinished runs
 * from the queue. False if there is no such project. */
bool kg_store_begin_removal(struct kg_store *store, const char *project, struct kg_arena *arena,
                            struct kg_queued_runs *cancelled);
/* One short transaction that deletes some rows of a project that is being removed; with NULL, of
 * any. Call it until it gives false, and then kg_store_sweep. */
bool kg_store_continue_removal(struct kg_store *store, const char *project);

#endif
