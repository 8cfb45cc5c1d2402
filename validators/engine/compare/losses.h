/* What is lost beyond one part's comparison with its baseline: whole parts, and what an earlier
 * run of the branch lost. */
#ifndef KG_ENGINE_COMPARE_LOSSES_H
#define KG_ENGINE_COMPARE_LOSSES_H

#include "validators/engine/model/report.h"

/* Applies the change rules to each part of the baseline that is gone, and did not only move. The
 * findings go to a part that has stayed. The report has been compared. */
void kg_losses_note_parts(const struct kg_report *report, const struct kg_report *baseline);

/* Repeats in a compared part each loss of `previous`, the run before it on its branch, that is not
 * back yet, whatever the options now say of its rule. With `compares`, it also adds the losses
 * since that run, where the baseline was another. */
void kg_losses_continue(const struct kg_report *report, struct kg_report *part,
                        const struct kg_report *previous, bool compares);

#endif
