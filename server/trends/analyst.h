/* Looks for change points in the background, so that no upload waits for it. */
#ifndef KG_TRENDS_ANALYST_H
#define KG_TRENDS_ANALYST_H

#include "server/store/store.h"

struct kg_analyst *kg_analyst_start(struct kg_database *database);
/* After a run was stored, excluded or deleted. */
void kg_analyst_wake(struct kg_analyst *analyst);
void kg_analyst_stop(struct kg_analyst *analyst);

#endif
