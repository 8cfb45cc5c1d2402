/* What a worker hands back. The daemon distrusts it: the worker has parsed hostile files. */
#ifndef KG_JOBS_WORKER_REPORT_H
#define KG_JOBS_WORKER_REPORT_H

#include <stdio.h>

#include "validators/engine/model/report.h"

/* The daemon holds an outcome in memory; this is room for millions of measurements. */
enum { KG_MAX_OUTCOME_BYTES = 1 << 30 };

void kg_worker_report_write(struct kg_report *report, FILE *out);
/* The caller frees the report. NULL on failure. */
struct kg_report *kg_worker_report_read(FILE *in, struct kg_error *err);

#endif
