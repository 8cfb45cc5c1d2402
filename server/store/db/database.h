/* The database file, opened for all threads to share. */
#ifndef KG_STORE_DB_DATABASE_H
#define KG_STORE_DB_DATABASE_H

#include "server/background.h"
#include "validators/base/error.h"

#define KG_DATABASE_NAME "kernelgate.db"

/* Creates or migrates DIR/kernelgate.db. A newer one is refused untouched. NULL on failure. */
struct kg_database *kg_database_open(const char *folder, struct kg_error *err);
void kg_database_close(struct kg_database *database);

struct kg_pool *kg_database_pool(struct kg_database *database);

/* From now on that thread is woken after each transaction that adds an event, or changes when a
 * waiver expires. NULL ends that. */
void kg_database_wake_on_events(struct kg_database *database, struct kg_background *thread);

#endif
