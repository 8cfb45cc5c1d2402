/* The body that `submit` sends, laid out so that the daemon finds what `check` would. */
#ifndef KG_CLI_SUBMIT_UPLOAD_H
#define KG_CLI_SUBMIT_UPLOAD_H

#include "validators/engine/run/job.h"

/* Returns an archive's descriptor for the caller to close, or -1. Adds the query parameters that
 * go with it: the checker, its options and the target. */
int kg_upload_prepare(const struct kg_job *job, struct kg_arena *arena, struct kg_settings *query,
                      struct kg_error *err);

#endif
