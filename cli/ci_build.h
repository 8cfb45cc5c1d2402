/* What GitHub Actions, GitLab CI, Jenkins or Azure Pipelines says of the build that runs us. */
#ifndef KG_CLI_CI_BUILD_H
#define KG_CLI_CI_BUILD_H

#include "validators/base/arena.h"

/* Each text is NULL when the service does not say. */
struct kg_ci_build {
    const char *project, *commit, *url, *checkout;
    const char *branch, *tag;
    const char *commit_before; /* the branch's tip before this push */

    /* These are set for a proposed change: a pull request, or its entry in a merge queue. */
    const char *pull_request;      /* its number */
    const char *base;              /* the branch that it is to go into */
    const char *base_commit;       /* the commit of that branch that was built on */
    const char *stale_base_commit; /* a commit of that branch that may be older */
    const char *proposed_commit;   /* the tip of the pull request's own branch */
    bool commit_is_merge;          /* `commit` is the service's merge of that tip into the base */
    bool commit_is_of_base;        /* `commit` is the base's, whatever the job has checked out */
};

/* Outside a CI, nothing is set. */
struct kg_ci_build kg_ci_build_read(struct kg_arena *arena);

#endif
