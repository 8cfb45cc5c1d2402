/* Which finding of a baseline each finding of a report continues. Fingerprints decide first. What
 * is left is paired one to one where a file or subject has gone and a new one has come, so that a
 * rename adds nothing, while a copy is new. */
#ifndef KG_ENGINE_COMPARE_MATCH_H
#define KG_ENGINE_COMPARE_MATCH_H

#include "validators/engine/model/report.h"

struct kg_matches {
    const struct kg_finding **old_of; /* by the report's finding; NULL where it has none */
    bool *is_matched;                 /* by the baseline's finding */
    struct kg_presence old_presence;  /* the baseline's */
};

/* The baseline may be NULL. The result lives in the arena. */
struct kg_matches kg_match_findings(struct kg_report *report, const struct kg_report *baseline,
                                    struct kg_arena *arena);

/* Whether the old subject has gone from the new file, and the old file did not have the new
 * subject. Each is a kg_digest_short. */
bool kg_match_is_rename(struct kg_report *report, struct kg_matches *matches, const char *old_path,
                        uint32_t old_subject, const char *new_path, uint32_t new_subject);

#endif
