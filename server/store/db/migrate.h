/* The database's version is its user_version: how many of migrations/ it has had. */
#ifndef KG_STORE_DB_MIGRATE_H
#define KG_STORE_DB_MIGRATE_H

#include "validators/base/arena.h"
#include "validators/base/error.h"

/* 0 for an empty file. Fails for one that is newer or not ours, without writing. */
enum kg_result kg_migrate_version(const char *path, int64_t *version, struct kg_arena *arena,
                                  struct kg_error *err);

/* Applies what is missing in one transaction, after copying the database to PATH.vN.bak. */
enum kg_result kg_migrate(const char *path, struct kg_arena *arena, struct kg_error *err);

#endif
