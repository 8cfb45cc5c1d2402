/* Planning unpacks a job's sources, and lists its tasks: what to check with which checker. */
#ifndef KG_ENGINE_RUN_PLAN_H
#define KG_ENGINE_RUN_PLAN_H

#include "validators/engine/run/job.h"
#include "validators/engine/run/task.h"
#include "validators/input/temporary.h"

struct kg_plan {
    struct kg_source top; /* what was searched; its name is "" for a whole upload */
    bool unpacked;        /* the top lies in a folder of the work folder, which is its boundary */
    struct kg_temporary_folder temporary;
    unsigned folder_count; /* of those that were unpacked into */
    bool holds_secrets;    /* an archive that failed to unpack is for a checker that masks */
    struct kg_tasks tasks;
    struct kg_texts unopened; /* the archives that were passed over, by their paths from the top */
    struct kg_stream *stream; /* the plan owns it; or NULL */
};

/* Call kg_plan_discard afterwards, even on failure. The plan lives in the arena. */
enum kg_result kg_plan_make(const struct kg_job *job, struct kg_arena *arena, struct kg_plan *plan,
                            struct kg_error *err);
/* The same, but one task may stream from an archive, and then not all its files are unpacked. */
enum kg_result kg_plan_make_streaming(const struct kg_job *job, struct kg_arena *arena,
                                      struct kg_plan *plan, struct kg_error *err);
/* Removes what was unpacked into $TMPDIR. */
void kg_plan_discard(const struct kg_plan *plan);

/* Whether names must stay out of messages and stores, since a checker that masks may yet find a
 * secret in them. On the user's own machine, that holds only once such a checker is certain. */
bool kg_plan_withholds_names(const char *checker, bool from_command);

#endif
