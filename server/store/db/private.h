/* What only the files of this folder use. */
#ifndef KG_STORE_DB_PRIVATE_H
#define KG_STORE_DB_PRIVATE_H

#include "server/store/db/sql.h"
#include "validators/base/arena.h"
#include "validators/base/error.h"

/* migrate.c: the database's version is its user_version: how many of migrations/ it has had. */

/* 0 for an empty file. Fails for one that is newer or not ours, without writing. */
enum kg_result kg_migrate_version(const char *path, int64_t *version, struct kg_arena *arena,
                                  struct kg_error *err);

/* Applies what is missing in one transaction, after copying the database to PATH.vN.bak. */
enum kg_result kg_migrate(const char *path, struct kg_arena *arena, struct kg_error *err);

/* snapshot.c: a snapshot is a compact database file of one moment. It appears whole, or not at all.
 */
enum kg_result kg_snapshot_write(struct kg_store *store, const char *file, struct kg_arena *arena,
                                 struct kg_error *err);

/* Spells a path so that SQLite cannot take a name that starts with "file:" for a URI. */
const char *kg_snapshot_plain_path(const char *path, struct kg_arena *arena);

#endif
