/* `kernelgate fix`: a checker's `fix` works out each file's new text, and this puts it in place. */
#ifndef KG_ENGINE_RUN_FIX_H
#define KG_ENGINE_RUN_FIX_H

#include <pthread.h>

#include "validators/engine/model/report.h"
#include "validators/engine/run/job.h"

struct kg_fixed_file {
    const char *path;    /* as in findings */
    size_t values;       /* how many were mended in it, or would be */
    const char *failure; /* why it keeps its old text, or NULL */
};

/* Set the first two members and zero the rest. */
struct kg_fix {
    struct kg_arena *arena;
    bool dry_run;
    KG_VECTOR(struct kg_fixed_file) files; /* in byte order, once the run has ended */

    const struct kg_check *check;
    pthread_mutex_t lock; /* guards the arena and the files */
};

/* Mends the job's target. The findings of the report, which the caller frees, are what was left. */
struct kg_report *kg_fix_run(struct kg_fix *fix, const struct kg_job *job);

/* For a checker, from any thread. `name` is within the target. The file is at each moment whole,
 * old or new, and is left alone if it no longer holds `old_text`. */
void kg_fix_replace(struct kg_fix *fix, const char *name, const struct kg_buffer *old_text,
                    const struct kg_buffer *new_text, size_t values);

#endif
