/* What the `git` program says of a checkout. Each answer is NULL where git, the repository or the
 * commits are not there. */
#ifndef KG_CLI_GIT_H
#define KG_CLI_GIT_H

#include "validators/base/arena.h"

struct kg_git_head {
    const char *commit, *first_parent, *second_parent;
};

/* `checkout` is the folder that has the .git. The parents are known in a shallow clone too. */
struct kg_git_head kg_git_read_head(const char *checkout, struct kg_arena *arena);

/* The branch that is checked out. A detached checkout has none. */
const char *kg_git_branch(const char *checkout, struct kg_arena *arena);

/* A fetched ref of a pull request, such as refs/pull/8/merge, that is at the checked-out commit. */
const char *kg_git_pull_ref(const char *checkout, struct kg_arena *arena);

/* The newest commit that `commit` shares with either tip. `other_tip` may be NULL. */
const char *kg_git_merge_base(const char *checkout, const char *commit, const char *tip,
                              const char *other_tip, struct kg_arena *arena);

#endif
