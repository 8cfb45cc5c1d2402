/* What a series' present change points mean for the alerts that it has raised. */
#ifndef KG_TRENDS_REVIEW_H
#define KG_TRENDS_REVIEW_H

#include "server/store/trends/analyses.h"

/* Fills analysis->updates, in the arena, with each change that is new, or has moved, recovered or
 * vanished. It only reads the store. */
void kg_review_series(struct kg_store *store, struct kg_analysis *analysis, struct kg_arena *arena);

#endif
