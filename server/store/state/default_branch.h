/* A project's default branch is a stored fact. It is never a pull request. */
#ifndef KG_STORE_STATE_DEFAULT_BRANCH_H
#define KG_STORE_STATE_DEFAULT_BRANCH_H

#include "server/store/db/store.h"

/* The admin's choice. Else the last that a request named, where `named` is that of one that has yet
 * to end, or NULL. Else the first of main, master and develop to have had a run. Else the oldest
 * branch that is no pull request or tag. Else `main`. */
const char *kg_store_default_branch(struct kg_store *store, const char *project, const char *named,
                                    struct kg_arena *arena);

/* The admin's choice alone, or NULL. */
const char *kg_store_chosen_branch(struct kg_store *store, const char *project,
                                   struct kg_arena *arena);

/* These run inside a write transaction. In the first, NULL takes the admin's choice back. */
void kg_store_choose_default_branch(struct kg_store *store, const char *project,
                                    const char *branch);
/* For a run that ends on that branch, which may be NULL. */
void kg_store_note_branch(struct kg_store *store, const char *project, const char *branch,
                          const char *named);
/* A project whose last run has been deleted starts afresh, apart from the admin's choice. */
void kg_store_forget_branches_if_empty(struct kg_store *store, const char *project);

#endif
