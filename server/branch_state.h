/* A branch's state, and its causes. The overview, the badge, the API, the metrics and the webhooks
 * all show this one value. */
#ifndef KG_BRANCH_STATE_H
#define KG_BRANCH_STATE_H

#include "validators/base/text.h"

/* From best to worst. */
enum kg_state { KG_STATE_NO_RUNS, KG_STATE_PASSING, KG_STATE_ERROR, KG_STATE_FAILING };

/* One run that shows open violations of a scope, or one job whose latest attempt could not check.
 */
struct kg_cause {
    enum kg_state state;
    const char *checker, *suite, *narrowing; /* the last two may be empty */
    int64_t run, time;
    size_t violations;     /* all that are open */
    size_t errors, waived; /* open errors without a waiver, and with one */
    const char *rule;      /* which most of `errors` break, or NULL */
    bool is_earlier_run;   /* the scope's later runs could not see these errors */
    bool inherits; /* a pull request's errors include its base's, which are no violations of its own
                    */
    const char *testbed; /* or NULL */
    const char *error;   /* why it could not check, or NULL */
};

struct kg_causes {
    struct kg_cause *items;
    size_t count, capacity;
};

struct kg_branch_state {
    const char *project, *branch;
    enum kg_state state;
    size_t violations, errors;
    struct kg_causes causes; /* the worst first */
};

/* "passing", "error", "failing" or "no runs". */
const char *kg_state_name(enum kg_state state);

/* "tensile-logic, architecture=gfx942" */
const char *kg_cause_name(const struct kg_cause *cause, struct kg_arena *arena);
/* "3 open errors on MI300X, such as noise.too-high", or why it could not check. NULL if it passes.
 */
const char *kg_cause_fault(const struct kg_cause *cause, struct kg_arena *arena);
/* The worst cause in a line, and how many more there are. NULL unless it is failing or error. */
const char *kg_branch_state_reason(const struct kg_branch_state *current, struct kg_arena *arena);

#endif
