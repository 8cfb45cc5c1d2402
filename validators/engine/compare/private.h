/* What only the files of this folder use. */
#ifndef KG_ENGINE_COMPARE_PRIVATE_H
#define KG_ENGINE_COMPARE_PRIVATE_H

#include "validators/engine/compare/match.h"
#include "validators/engine/model/finding.h"

/* similarity.c: how alike two names or findings are, for telling whether one became the other. */

/* How many bytes the two have in common at their starts and ends. */
size_t kg_similarity_of_names(const char *a, const char *b);

/* The finding's rule and what it says, without the names that a move would change. */
const char *kg_similarity_wording(const struct kg_finding *finding, struct kg_arena *arena);
/* The same with its line and column. */
const char *kg_similarity_position(const struct kg_finding *finding, struct kg_arena *arena);
/* Its rule and subject; NULL if it has no subject. */
const char *kg_similarity_subject(const struct kg_finding *finding, struct kg_arena *arena);

/* renames.c: works out which vanished file became which new one, from the findings that each has.
 */

/* One file's findings that matched nothing by fingerprint, in report order. */
struct kg_leftovers {
    const char *path;
    KG_VECTOR(const struct kg_finding *) findings;
    struct kg_leftovers *partner; /* the same file on the other side, or NULL */
};

struct kg_leftover_files {
    struct kg_leftovers **items;
    size_t count, capacity;
};

/* Sets the partners, one to one. */
void kg_renames_find(const struct kg_leftover_files *vanished,
                     const struct kg_leftover_files *appeared, struct kg_arena *arena);

/* new_places.c: an error that stands for several places is new if any of them is. */

/* Whether the finding has a place that the old one, which it continues, did not. It then points at
 * the first such place. The other places get their origins. */
bool kg_new_places_find(struct kg_report *report, struct kg_matches *matches,
                        const struct kg_finding *old, struct kg_finding *finding);

#endif
