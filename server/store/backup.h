/* A backup is a compact database file of one moment. It appears whole, or not at all. */
#ifndef KG_STORE_BACKUP_H
#define KG_STORE_BACKUP_H

#include "server/store/store.h"

/* Of DIR/kernelgate.db, which a daemon may be using. */
enum kg_result kg_backup_folder(const char *folder, const char *file, struct kg_arena *arena,
                                struct kg_error *err);
enum kg_result kg_backup_store(struct kg_store *store, const char *file, struct kg_arena *arena,
                               struct kg_error *err);

#endif
