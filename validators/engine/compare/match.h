/* Which finding of a baseline each finding of a report continues. Fingerprints decide first. What
 * is left is paired one to one where its file or subject has gone, so that a rename adds nothing,
 * while a copy is new. */
#ifndef KG_ENGINE_COMPARE_MATCH_H
#define KG_ENGINE_COMPARE_MATCH_H

#include "validators/engine/model/report.h"

struct kg_matches {
    const struct kg_finding **old_of; /* by the report's finding; NULL where it has none */
    bool *is_matched;                 /* by the baseline's finding */
};

/* Both lists are in report order. The result lives in the arena. */
struct kg_matches kg_match_findings(struct kg_report *report, const struct kg_findings *baseline,
                                    struct kg_arena *arena);

#endif
