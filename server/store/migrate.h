/* The database's version is its user_version: how many of migrations/ it has had. */
#ifndef KG_STORE_MIGRATE_H
#define KG_STORE_MIGRATE_H

#include "server/store/store.h"

/* Fails for a database that is newer or not ours, without writing to it. */
enum kg_result kg_migrate_admits(const char *path, struct kg_error *err);

/* Applies what is missing in one transaction, after copying the database to PATH.vN.bak. */
void kg_migrate(struct kg_store *store, const char *path);

#endif
