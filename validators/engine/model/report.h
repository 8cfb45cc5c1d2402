/* The outcome of one check. Where `auto` found several targets, it is a whole with a report for
 * each part; see parts.h. */
#ifndef KG_ENGINE_MODEL_REPORT_H
#define KG_ENGINE_MODEL_REPORT_H

#include <jansson.h>

#include "validators/engine/model/coverage.h"
#include "validators/engine/model/finding.h"
#include "validators/engine/model/option.h"
#include "validators/engine/model/presence.h"
#include "validators/engine/model/run.h"

/* Everything it points to is its own, in `arena` or by a JSON reference. */
struct kg_report {
    struct kg_arena arena;
    const char *checker, *target;
    enum kg_status status;
    const char *error;          /* why, for KG_STATUS_ERROR; else NULL */
    struct kg_settings options; /* those that were given, normalised */
    json_t *summary;
    json_t *inventory;       /* NULL unless the checker keeps one; see totals.h */
    size_t errors, warnings; /* exact, also when truncated */
    bool truncated;
    struct kg_findings findings;
    struct kg_presence presence;

    KG_VECTOR(struct kg_report *) parts;
    const char *folder; /* where the target lies below the top that was searched, or "." */

    /* Set by a comparison with a baseline, as are each finding's is_new and waived. */
    bool compared;
    size_t new_count, fixed_count, waived_count;
    json_t *changes;          /* NULL unless the checker compared the two sides; see totals.h */
    struct kg_timing *timing; /* NULL unless its times were compared; see timing.h */
    struct kg_run *run;       /* NULL unless it comes from a daemon */

    /* These are for history. Of them, only the times are in an output format: in JSON. */
    const char *suite; /* the job's, masked */
    struct kg_coverage coverage;
    struct kg_result_files *result_files; /* measurements, or NULL; see measurement.h */
    void *side; /* in a diff, what the checker needs to read its files again; else NULL */
};

struct kg_report *kg_report_new(const char *checker, const char *target);
void kg_report_free(struct kg_report *report);

/* Makes it a report of status `error`, with no findings and no parts. */
void kg_report_fail(struct kg_report *report, const char *why);

/* The options that narrowed what was checked, in one spelling; "" for none. */
char *kg_report_narrowing(const struct kg_report *report, struct kg_arena *arena);

const char *kg_status_name(enum kg_status status);
bool kg_status_named(const char *name, enum kg_status *status);

#endif
