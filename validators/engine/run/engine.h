/* The library's entry point. The command and the daemon's workers both check through it. */
#ifndef KG_ENGINE_RUN_ENGINE_H
#define KG_ENGINE_RUN_ENGINE_H

#include "validators/engine/model/report.h"
#include "validators/engine/run/mask.h"
#include "validators/engine/run/plan.h"

/* Plans the job and carries it out. It always gives a report, which the caller frees. */
struct kg_report *kg_engine_run(const struct kg_job *job);
/* The report of a job that could not start. The caller frees it. */
struct kg_report *kg_engine_refuse(const struct kg_job *job, const char *why);

/* One side of a diff: what was unpacked for its report, which the comparison may read again. */
struct kg_side {
    struct kg_plan plan;
    struct kg_masks masks;
    struct kg_arena arena;
};

/* For a zeroed side. It always gives a report, which the caller frees. */
struct kg_report *kg_engine_run_side(const struct kg_job *job, struct kg_side *side);
/* Of two sides, release the later one first. */
void kg_engine_release_side(struct kg_side *side);

#endif
