/* A snapshot is a compact database file of one moment. It appears whole, or not at all. */
#ifndef KG_STORE_DB_SNAPSHOT_H
#define KG_STORE_DB_SNAPSHOT_H

#include "server/store/db/sql.h"

enum kg_result kg_snapshot_write(struct kg_store *store, const char *file, struct kg_arena *arena,
                                 struct kg_error *err);

/* Spells a path so that SQLite cannot take a name that starts with "file:" for a URI. */
const char *kg_snapshot_plain_path(const char *path, struct kg_arena *arena);

#endif
