/* What a worker hands back. The daemon distrusts it: the worker has parsed hostile files. */
#ifndef KG_JOBS_OUTCOME_H
#define KG_JOBS_OUTCOME_H

#include <stdio.h>

#include "validators/engine/report.h"

/* The daemon holds an outcome in memory; this is room for millions of measurements. */
enum { KG_MAX_OUTCOME_BYTES = 1 << 30 };

struct kg_outcome {
    struct kg_report *report; /* the holder frees it */
    const char *suite;        /* masked; for a run whose queue entry has none given */
};

void kg_outcome_write(const struct kg_outcome *outcome, FILE *out);
/* The suite is in the report's arena. */
enum kg_result kg_outcome_read(struct kg_outcome *outcome, FILE *in, struct kg_error *err);

#endif
