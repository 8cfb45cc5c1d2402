/* Rules with a `rank` stop at a subject's first fault, so that fault hides the later ones. The
 * findings themselves tell where, which saves a mark in the coverage for each of them. */
#ifndef KG_ENGINE_COMPARE_EARLIER_FAULTS_H
#define KG_ENGINE_COMPARE_EARLIER_FAULTS_H

#include "validators/base/map.h"
#include "validators/engine/model/finding.h"

/* Set `findings`, which are one run's, and `arena`. The map is filled on first use. */
struct kg_earlier_faults {
    const struct kg_findings *findings;
    struct kg_arena *arena;
    struct kg_map rules; /* by path and subject */
    bool is_filled;
};

bool kg_earlier_fault_can_hide(const struct kg_finding *old);
/* Whether the run stopped short of the rule of this finding, which it does not have. */
bool kg_earlier_faults_hide(struct kg_earlier_faults *earlier_faults, const struct kg_finding *old);

#endif
