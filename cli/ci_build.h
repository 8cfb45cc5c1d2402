/* What GitHub Actions, GitLab CI, Jenkins or Azure Pipelines says of the build that runs us. */
#ifndef KG_CLI_CI_BUILD_H
#define KG_CLI_CI_BUILD_H

#include "validators/base/arena.h"

/* Each text is NULL when the service does not say. */
struct kg_ci_build {
    bool is_in_ci;
    const char *project, *commit, *url, *checkout;
    const char *branch, *tag, *default_branch;
    const char *commit_before; /* the branch's tip before this push */

    /* These are set for a proposed change: a pull request, or its entry in a merge queue. */
    bool is_proposed;
    const char *pull_request;    /* its number */
    const char *base;            /* the branch that it is to go into */
    const char *base_commit;     /* the commit of that branch that was built on */
    const char *base_tip;        /* a recent tip of that branch, which may be older or newer */
    const char *proposed_commit; /* the tip of the change itself */
    const char *commit_on_base;  /* a commit whose first parent is the base commit */
    const char *default_commit;  /* what is checked out unless the job asks for the change */
};

/* Outside a CI, nothing is set. */
struct kg_ci_build kg_ci_build_read(struct kg_arena *arena);

/* Takes from a git ref what the service has not said: a branch, a tag, or a proposed change. */
void kg_ci_build_read_ref(struct kg_ci_build *build, const char *ref, struct kg_arena *arena);

#endif
