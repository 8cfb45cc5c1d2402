/* What a branch's name says of it. */
#ifndef KG_BRANCH_H
#define KG_BRANCH_H

#include "validators/base/text.h"

/* Only these are removed whole by retention, kept from being the default branch, and open to a
 * token for pull requests. */
#define KG_PULL_REQUEST_PREFIX "pr/"
/* After a column, this is the same test in SQL. */
#define KG_IS_PULL_REQUEST " GLOB '" KG_PULL_REQUEST_PREFIX "*'"
#define KG_IS_TAG " GLOB 'tag/*'"

/* The pull request that changes nothing: its runs have no scope and no measurements. */
#define KG_TRIAL_BRANCH KG_PULL_REQUEST_PREFIX "trial"

static inline bool kg_branch_is_pull_request(const char *branch)
{
    return kg_text_starts_with(branch, KG_PULL_REQUEST_PREFIX);
}

static inline bool kg_branch_is_trial(const char *branch)
{
    return kg_text_equal(branch, KG_TRIAL_BRANCH);
}

#endif
