/* The outcome of one run of one checker. */
#ifndef KG_ENGINE_REPORT_H
#define KG_ENGINE_REPORT_H

#include <jansson.h>

#include "validators/engine/coverage.h"
#include "validators/engine/finding.h"

/* The last two are only ever a daemon's. */
enum kg_status {
    KG_STATUS_PASSED,
    KG_STATUS_FAILED,
    KG_STATUS_ERROR,
    KG_STATUS_QUEUED,
    KG_STATUS_RUNNING,
};

/* Everything it points to is its own, in `arena` or by a JSON reference. */
struct kg_report {
    struct kg_arena arena;
    const char *checker, *target;
    enum kg_status status;
    const char *error; /* why, for KG_STATUS_ERROR; else NULL */
    json_t *options;   /* those that were given, as normalised strings */
    json_t *summary;
    size_t errors, warnings; /* exact, also when truncated */
    bool truncated;
    struct kg_findings findings;

    /* Set by a comparison with a baseline, as are each finding's is_new and waived. */
    bool compared;
    size_t new_count, fixed_count, waived_count;
    json_t *run; /* from a daemon: the run's id, url, labels, gate and baseline; else NULL */

    /* For history; no output format shows these. */
    const char *suite; /* the job's, masked; NULL if no checker ran */
    struct kg_coverage coverage;
    struct kg_result_files *result_files; /* measurements, or NULL; see measurement.h */
};

struct kg_report *kg_report_new(const char *checker, const char *target);
void kg_report_free(struct kg_report *report);

/* Makes it a report of status `error`, which has no findings. */
void kg_report_fail(struct kg_report *report, const char *why);

/* The options that narrowed what was checked, in one spelling; "" for none. */
char *kg_report_narrowing(const struct kg_report *report, struct kg_arena *arena);

const char *kg_status_name(enum kg_status status);
bool kg_status_named(const char *name, enum kg_status *status);

#endif
