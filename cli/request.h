/* From the command line of `check` or `submit` to a job for the engine. */
#ifndef KG_CLI_REQUEST_H
#define KG_CLI_REQUEST_H

#include "cli/arguments.h"
#include "cli/terminal.h"
#include "validators/engine/run/job.h"

extern const struct kg_option kg_request_flags[];

/* The job shows its work on *progress, which the caller clears afterwards. */
struct kg_job kg_request_job(const struct kg_arguments *arguments, struct kg_progress *progress,
                             struct kg_arena *arena);

#endif
