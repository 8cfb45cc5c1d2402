/* `kernelgated worker FOLDER FLAG...`: the process that unpacks and checks one run. It writes
 * its outcome to standard output. */
#ifndef KG_JOBS_WORKER_H
#define KG_JOBS_WORKER_H

#include "server/config.h"
#include "server/jobs/job_request.h"

/* A pipe that both ends merely hold, so that each can tell when the other is gone. */
enum { KG_LIFELINE_FD = 3 };

/* argv[0] is the run's folder in the spool. */
_Noreturn void kg_worker_main(int argc, char **argv, struct kg_arena *arena);
/* Reads the flags and the request, and confines the process. */
enum kg_result kg_worker_prepare(int argc, char **argv, struct kg_config *config,
                                 struct kg_job_request *order, struct kg_arena *arena,
                                 struct kg_error *err);

#endif
