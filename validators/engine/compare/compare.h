/* The one comparison of a report with its baseline, for `--baseline` and for the daemon. */
#ifndef KG_ENGINE_COMPARE_COMPARE_H
#define KG_ENGINE_COMPARE_COMPARE_H

#include "validators/engine/model/report.h"

/* What one part is compared with. */
struct kg_baseline {
    const struct kg_report *report; /* NULL for none, and then every finding is new */
    /* It is of a wider check or of another testbed, so what the part lacks is not fixed or lost. */
    bool is_of_other_check;
};

struct kg_baselines {
    struct kg_baseline *of_parts;
    /* If this is set, those of its parts that the report lacks are lost. */
    const struct kg_report *whole;
    /* The report may be of any share of the baseline's files, so it speaks only for those. */
    bool is_trial;
};

/* Each part's counterpart in an earlier report, which may be NULL. */
struct kg_baselines kg_baselines_in(const struct kg_report *earlier, const struct kg_report *report,
                                    struct kg_arena *arena);

/* Sets what is new, counts what is fixed, and applies each checker's change rules. `fixed`, if
 * given, gets copies of the fixed findings in the report's arena. Gives false if no part has a
 * baseline. */
bool kg_compare(struct kg_report *report, const struct kg_baselines *baselines,
                struct kg_findings *fixed);

#endif
