/* The library's entry point. The command and the daemon's workers both check through it. */
#ifndef KG_ENGINE_RUN_ENGINE_H
#define KG_ENGINE_RUN_ENGINE_H

#include "validators/engine/model/report.h"
#include "validators/engine/run/job.h"

/* Plans the job and carries it out. It always gives a report, which the caller frees. */
struct kg_report *kg_engine_run(const struct kg_job *job);
/* The report of a job that could not start. The caller frees it. */
struct kg_report *kg_engine_refuse(const struct kg_job *job, const char *why);

#endif
