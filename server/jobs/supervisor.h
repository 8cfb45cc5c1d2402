/* Starts one worker process, holds it to its deadline, and reads what it hands back. */
#ifndef KG_JOBS_SUPERVISOR_H
#define KG_JOBS_SUPERVISOR_H

#include "server/config.h"
#include "server/jobs/worker_report.h"

/* Call from a thread that outlives the worker. The worker is killed when `cancel` becomes
 * readable. The caller frees the report. With NULL, *err says what became of the worker. */
struct kg_report *kg_supervisor_run(const struct kg_config *config, const char *folder, int cancel,
                                    struct kg_error *err);

#endif
