/* The `change.*` findings, which only a comparison can give. They are new, count for the gate and
 * can be waived, but they alter neither a report's status nor violation history. */
#ifndef KG_ENGINE_COMPARE_CHANGE_H
#define KG_ENGINE_COMPARE_CHANGE_H

#include "validators/engine/model/report.h"

bool kg_change_is(const struct kg_finding *finding);

/* Appends a finding to *changes, at the severity that the report's options give the rule. The
 * texts must be valid UTF-8, and masked. */
KG_PRINTF(6)
void kg_change_note(struct kg_report *report, struct kg_findings *changes, enum kg_change_rule rule,
                    const char *path, const char *subject, const char *format, ...);
/* Gives those findings their fingerprints, and adds them to a report that has been compared. */
void kg_change_add(struct kg_report *report, struct kg_findings *changes);
/* Takes them all out again, with the comparison in time that gave some of them. */
void kg_change_drop(struct kg_report *report);

#endif
