/* Whether a report lets a build through. */
#ifndef KG_ENGINE_COMPARE_GATE_H
#define KG_ENGINE_COMPARE_GATE_H

#include "validators/engine/model/report.h"

#define KG_GATE_CHOICES "error|warning|new|new-warning"

const char *kg_gate_name(enum kg_gate gate);
bool kg_gate_named(const char *name, enum kg_gate *gate);
/* Whether it lets through what the baseline had, and so needs one. */
bool kg_gate_is_on_new(enum kg_gate gate);

bool kg_gate_passes(const struct kg_report *report, enum kg_gate gate);

#endif
