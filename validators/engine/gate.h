/* What is new against a baseline, and whether a report lets a build through. */
#ifndef KG_ENGINE_GATE_H
#define KG_ENGINE_GATE_H

#include "validators/engine/report.h"

enum kg_gate { KG_GATE_ERROR, KG_GATE_WARNING, KG_GATE_NEW };

const char *kg_gate_name(enum kg_gate gate);
bool kg_gate_named(const char *name, enum kg_gate *gate);

/* Sets each finding's is_new and the report's counts of new and fixed. With no baseline every
 * finding is new. `fixed`, if given, gets the baseline's fixed findings, in the report's arena
 * but with the baseline's texts. */
void kg_gate_compare(struct kg_report *report, const struct kg_findings *baseline,
                     struct kg_findings *fixed);

bool kg_gate_passes(const struct kg_report *report, enum kg_gate gate);

#endif
