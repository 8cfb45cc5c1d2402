/* At start and then hourly: removes old runs, and gives unused space back to the file system. */
#ifndef KG_SERVER_JANITOR_H
#define KG_SERVER_JANITOR_H

#include "server/store/store.h"

/* With keep_days 0 no run is removed. */
struct kg_janitor *kg_janitor_start(struct kg_database *database, int64_t keep_days);
void kg_janitor_stop(struct kg_janitor *janitor);

#endif
