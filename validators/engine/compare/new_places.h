/* An error that stands for several places is new if any of them is. */
#ifndef KG_ENGINE_COMPARE_NEW_PLACES_H
#define KG_ENGINE_COMPARE_NEW_PLACES_H

#include "validators/engine/compare/match.h"

/* Whether the finding has a place that the old one, which it continues, did not. It then points at
 * the first such place. The other places get their origins. */
bool kg_new_places_find(struct kg_report *report, struct kg_matches *matches,
                        const struct kg_finding *old, struct kg_finding *finding);

#endif
