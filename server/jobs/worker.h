/* `kernelgated worker FOLDER FLAG...`: the process that unpacks and checks one run. It writes
 * its outcome to standard output. */
#ifndef KG_JOBS_WORKER_H
#define KG_JOBS_WORKER_H

#include "validators/base/arena.h"

/* A pipe that both ends merely hold, so that each can tell when the other is gone. */
enum { KG_LIFELINE_FD = 3 };

/* argv[0] is the run's folder in the spool. Gives the exit status. */
int kg_worker_main(int argc, char **argv, struct kg_arena *arena);

#endif
