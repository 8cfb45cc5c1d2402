/* The library's front door: the command and the daemon's workers both check through it. */
#ifndef KG_ENGINE_JOB_H
#define KG_ENGINE_JOB_H

#include "validators/engine/detect.h"
#include "validators/engine/report.h"

struct kg_target {
    struct kg_tree tree;
    const char *name; /* as the user gave it */
};

struct kg_job {
    const char *checker; /* a name, or "auto" */
    KG_VECTOR(struct kg_target) targets;
    /* The one target is the top of an archive, and what to check may be a folder inside it. */
    bool find_target;
    struct kg_matches left_out; /* from a caller that ran kg_detect itself */
    struct kg_settings settings;
    /* The daemon's own --hygiene-file and --registry-dir, which no request can replace. */
    struct kg_settings operator_settings;
    const char *testbed; /* the run's label, for a checker with an option of that name; or NULL */
    const char *suite;   /* a label to mask as the target is, for report->suite; or NULL */
    bool from_command;   /* the user's own machine: `command_only` values are allowed */
    bool stands_alone;   /* it will not be asked what it fixed, so its coverage stays empty */
    unsigned threads;    /* 0 for one a core */
    void (*progress)(void *context, size_t done, size_t count);
    void *progress_context;
};

/* Always gives a report, which the caller frees. */
struct kg_report *kg_job_run(const struct kg_job *job);

#endif
