/* What a run could have seen. A violation that is missing from a report counts as fixed only
 * where the run's coverage reaches. A zeroed struct covers everything. */
#ifndef KG_ENGINE_MODEL_COVERAGE_H
#define KG_ENGINE_MODEL_COVERAGE_H

#include "validators/base/map.h"
#include "validators/base/text.h"
#include "validators/engine/model/finding.h"

struct kg_coverage {
    struct kg_texts marks;
    struct kg_map marked;
};

/* The run did not look for this rule, at or below this path, in this subject. NULL means any. */
void kg_coverage_exclude(struct kg_coverage *coverage, struct kg_arena *arena, const char *rule,
                         const char *path, const char *subject);

/* For a checker whose runs each see a part of the whole: from now on only what is included is
 * covered. A finding with a subject goes by that alone, any other by its path. */
void kg_coverage_restrict(struct kg_coverage *coverage, struct kg_arena *arena);
void kg_coverage_include_path(struct kg_coverage *coverage, struct kg_arena *arena,
                              const char *path);
void kg_coverage_include_subject(struct kg_coverage *coverage, struct kg_arena *arena,
                                 const char *subject);

bool kg_coverage_reaches(const struct kg_coverage *coverage, const struct kg_finding *finding);

/* Whether it is restricted, so that runs of one scope may each see other things. */
bool kg_coverage_is_partial(const struct kg_coverage *coverage);
/* The marks of the subjects, or else of the paths, that a partial coverage includes. */
struct kg_texts kg_coverage_included(const struct kg_coverage *coverage, bool subjects,
                                     struct kg_arena *arena);
/* Removes those marks that the coverage has too, and gives whether there were any. */
bool kg_coverage_strike(const struct kg_coverage *coverage, struct kg_texts *marks);

/* One mark a line, sorted, so that equal coverage is equal text. The database holds this form. */
char *kg_coverage_encode(struct kg_coverage *coverage, struct kg_arena *arena);
struct kg_coverage kg_coverage_decode(const char *text, struct kg_arena *arena);

#endif
