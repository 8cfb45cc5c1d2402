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

/* The newest commit of origin's branch that the checked-out commit includes. */
const char *kg_git_merge_base(const char *checkout, const char *branch, struct kg_arena *arena);

#endif
