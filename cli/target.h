/* From a command line's paths to a job: an archive is unpacked, and `auto` is settled. */
#ifndef KG_CLI_TARGET_H
#define KG_CLI_TARGET_H

#include "cli/arguments.h"
#include "validators/engine/job.h"

extern const struct kg_option kg_target_flags[];

/* Opens the one PATH if it is an archive; else -1. The caller closes it. */
int kg_target_open_archive(const struct kg_arguments *arguments, struct kg_arena *arena);

/* Sets the job's checker, targets and settings. The checker stays "auto" if none recognises the
 * target. *unpacked becomes a temporary folder, or NULL; the caller removes it even on failure. */
enum kg_result kg_target_prepare(const struct kg_arguments *arguments, struct kg_arena *arena,
                                 struct kg_job *job, const char **unpacked, struct kg_error *err);

/* A template for mkstemp or mkdtemp, in $TMPDIR. */
char *kg_target_temporary_name(struct kg_arena *arena);

#endif
