/* What every format says about a run as a whole, worded once. */
#ifndef KG_REPORT_OUTCOME_H
#define KG_REPORT_OUTCOME_H

#include "validators/report/options.h"

/* Why the report has no verdict (status `error`, or a run that has not ended), or NULL. */
const char *kg_outcome_failure(const struct kg_report *report);

bool kg_outcome_gate_passes(const struct kg_report *report,
                            const struct kg_format_options *options);

/* "passed" or "failed", with the gate's verdict where that is another; or "could not check". */
const char *kg_outcome_verdict(const struct kg_report *report,
                               const struct kg_format_options *options);

/* "2 errors, 1 warning (1 new, 0 fixed, 0 waived)", or the failure. */
const char *kg_outcome_detail(const struct kg_report *report, struct kg_arena *arena);

/* "Changes: +47 solutions, +68 sizes, lost gfx906."; NULL if the inventory is as it was. */
const char *kg_outcome_changes(const struct kg_report *report, struct kg_arena *arena);

/* The checker, the verdict and the detail, as one printable line. */
const char *kg_outcome_line(const struct kg_report *report, const struct kg_format_options *options,
                            struct kg_arena *arena);

/* The run's page, if its whole URL is known; else NULL. */
const char *kg_outcome_link(const struct kg_report *report);

/* Tells this check from the repository's others: "CHECKER[/PLACE][/OPTIONS]". The command and the
 * daemon agree on it, though their targets differ. */
const char *kg_outcome_identity(const struct kg_report *report,
                                const struct kg_format_options *options, struct kg_arena *arena);

/* How many findings are missing from a list that has `listed` of them. Waived ones do not count. */
size_t kg_outcome_unlisted(const struct kg_report *report, size_t listed);

#endif
