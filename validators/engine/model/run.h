/* A run as a daemon keeps it: its labels, and its verdict in brief. */
#ifndef KG_ENGINE_MODEL_RUN_H
#define KG_ENGINE_MODEL_RUN_H

#include "validators/base/memory.h"

/* From best to worst. Only a daemon's run is ever queued or running. */
enum kg_status {
    KG_STATUS_PASSED,
    KG_STATUS_FAILED,
    KG_STATUS_ERROR,
    KG_STATUS_QUEUED,
    KG_STATUS_RUNNING,
};

enum kg_gate { KG_GATE_ERROR, KG_GATE_WARNING, KG_GATE_NEW, KG_GATE_NEW_WARNING };

struct kg_run {
    int64_t id;
    const char *url; /* of its page */
    const char *project, *branch, *suite, *checker, *target;
    const char *commit, *testbed, *build_url, *base, *base_commit, *error; /* each may be NULL */
    int64_t time, created, finished;                                       /* or KG_NO_TIME */
    enum kg_status status;
    enum kg_gate gate_on;
    bool excluded, truncated, gate_passed, baseline_exact, checker_named;
    bool compared_with_file; /* --baseline has replaced the daemon's comparison */
    size_t errors, warnings, new_count, fixed_count, waived_count;
    int64_t baseline, scope;   /* or 0 */
    const char *baseline_note; /* why its base gave no baseline, or NULL */

    size_t part_count;
    int64_t part_of;    /* the whole that it is a part of, or 0 */
    const char *folder; /* where its target lies in what was sent, or NULL */
};

static inline bool kg_run_has_ended(const struct kg_run *run)
{
    return run->status <= KG_STATUS_ERROR;
}

#endif
