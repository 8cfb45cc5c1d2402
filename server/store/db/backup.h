/* `kernelgated backup`: a snapshot of a data folder, to a place that is safe to replace. */
#ifndef KG_STORE_DB_BACKUP_H
#define KG_STORE_DB_BACKUP_H

#include "validators/base/arena.h"
#include "validators/base/error.h"

/* Copies DIR/kernelgate.db, which a daemon may be using. */
enum kg_result kg_backup_folder(const char *folder, const char *file, struct kg_arena *arena,
                                struct kg_error *err);

#endif
