/* How alike two names or findings are, for telling whether one became the other. */
#ifndef KG_ENGINE_COMPARE_SIMILARITY_H
#define KG_ENGINE_COMPARE_SIMILARITY_H

#include "validators/engine/model/finding.h"

/* How many bytes the two have in common at their starts and ends. */
size_t kg_similarity_of_names(const char *a, const char *b);

/* The finding's rule and what it says, without the names that a move would change. */
const char *kg_similarity_wording(const struct kg_finding *finding, struct kg_arena *arena);
/* The same with its line and column. */
const char *kg_similarity_position(const struct kg_finding *finding, struct kg_arena *arena);
/* Its rule and subject; NULL if it has no subject. */
const char *kg_similarity_subject(const struct kg_finding *finding, struct kg_arena *arena);

#endif
