/* What is new against a baseline, and whether a report lets a build through. */
#ifndef KG_ENGINE_COMPARE_GATE_H
#define KG_ENGINE_COMPARE_GATE_H

#include "validators/engine/model/report.h"

const char *kg_gate_name(enum kg_gate gate);
bool kg_gate_named(const char *name, enum kg_gate *gate);

/* Sets each finding's is_new and origin, and the report's counts of new and fixed. With no baseline
 * every finding is new. `fixed`, if given, gets the baseline's fixed findings, in the report's
 * arena but with the baseline's texts. */
void kg_gate_compare(struct kg_report *report, const struct kg_findings *baseline,
                     struct kg_findings *fixed);

/* The same, with the change in inventory, for each part of a report against its counterpart in a
 * baseline that may be NULL. `fixed` gets copies. Gives false if no part has a counterpart. */
bool kg_gate_compare_parts(struct kg_report *report, const struct kg_report *baseline,
                           struct kg_findings *fixed);

bool kg_gate_passes(const struct kg_report *report, enum kg_gate gate);

#endif
