#ifndef KG_JOBS_CONFINE_H
#define KG_JOBS_CONFINE_H

#include "server/config.h"
#include "server/jobs/job_request.h"

/* A worker gives up what it does not need, before it opens anything that was sent to it.
 * `folder` is the run's folder in the spool. */
enum kg_result kg_confine(const struct kg_config *config, const struct kg_job_request *request,
                          const char *folder, struct kg_arena *arena, struct kg_error *err);

/* What kg_confine can do on this kernel, for the log. */
const char *kg_confine_describe(const struct kg_config *config, struct kg_arena *arena);

#endif
