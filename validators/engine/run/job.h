/* What the command or a daemon's worker asks of the library. */
#ifndef KG_ENGINE_RUN_JOB_H
#define KG_ENGINE_RUN_JOB_H

#include "validators/base/parallel.h"
#include "validators/engine/model/option.h"
#include "validators/input/unpack.h"

struct kg_job {
    const char *checker; /* a name, or "auto" */
    /* There are either paths, of which a lone one may be an archive, or uploaded files. */
    struct kg_sources paths, uploads;
    const char *target; /* what to check inside them; NULL to find that by content */
    /* An option that names a file and has no place lies among the uploaded files. */
    struct kg_settings settings;
    /* The daemon's own flags for its checkers, which no request can replace. */
    struct kg_settings operator_settings;
    const char *suite; /* a label to mask as the target is; NULL for the target's name */

    const char *work_folder;        /* empty, to unpack into; NULL for a new one in $TMPDIR */
    struct kg_unpack_limits limits; /* zero for the defaults */
    bool from_command;              /* the user's own machine, so `command_only` values work */
    bool omits_measurements;        /* neither a comparison nor an output will need them */
    bool stands_alone; /* the report will not be compared, so its coverage stays empty */
    bool is_for_diff;  /* the files stay until the report has been compared; see engine.h */
    unsigned threads;  /* 0 for one a core */
    struct kg_watcher watcher;
};

static inline unsigned kg_job_threads(const struct kg_job *job)
{
    return job->threads ? job->threads : kg_parallel_cores();
}

#endif
