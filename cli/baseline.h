/* --baseline: an earlier JSON report, in place of a daemon's history. */
#ifndef KG_CLI_BASELINE_H
#define KG_CLI_BASELINE_H

#include "cli/arguments.h"
#include "validators/engine/model/report.h"
#include "validators/engine/run/job.h"

extern const struct kg_option kg_baseline_flags[];

/* *baseline is NULL without the flag. The caller frees it, even on failure. */
enum kg_result kg_baseline_read(const struct kg_arguments *arguments, struct kg_report **baseline,
                                struct kg_error *err);

/* Marks what is new, or fails the report if the baseline is another checker's. */
void kg_baseline_apply(const struct kg_report *baseline, const struct kg_job *job,
                       struct kg_report *report);

#endif
