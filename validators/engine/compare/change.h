/* The `change.*` findings, which only a comparison can give. They count for the gate and can be
 * waived, but they do not alter a report's status. */
#ifndef KG_ENGINE_COMPARE_CHANGE_H
#define KG_ENGINE_COMPARE_CHANGE_H

#include "validators/engine/model/report.h"

/* What change rules have found, on its way into a report. Set `report` and zero the rest. */
struct kg_changes {
    struct kg_report *report;
    const char *lost_part; /* the name of the part that is being compared, if that has gone */
    struct kg_findings findings;
    json_t *figures; /* for the report's `changes`; see totals.h */
};

/* Adds a new finding about the whole target, at the severity that the report's options give the
 * rule, and returns it; or NULL if the rule is off. The texts must be valid UTF-8, and masked. */
KG_PRINTF(4)
struct kg_finding *kg_change_note(struct kg_changes *changes, const struct kg_rule *rule,
                                  const char *subject, const char *format, ...);
/* Points a finding that was just noted at a line of a file, or with 0 at the file. It takes NULL.
 */
void kg_change_place(struct kg_changes *changes, struct kg_finding *finding, const char *path,
                     uint32_t line);
/* The subject for a thing that is lost: "gfx942", or "gfx942 in PART" if it went with a part. */
const char *kg_change_subject(const struct kg_changes *changes, const char *thing);
/* Splits that again. Gives the part's name, or NULL. */
const char *kg_change_part_of(const char *subject, const char **thing, struct kg_arena *arena);

/* Gives the findings their fingerprints, and adds them and the figures to the report. */
void kg_change_add(struct kg_changes *changes);
/* Takes them all out again, with the comparison in time that gave some of them. */
void kg_change_drop(struct kg_report *report);

#endif
