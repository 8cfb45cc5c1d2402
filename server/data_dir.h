#ifndef KG_SERVER_DATA_DIR_H
#define KG_SERVER_DATA_DIR_H

#include "server/store/db/store.h"

/* Gives the real path of a folder that a daemon has made, or NULL. Commands make none, so that a
 * mistyped one is an error. */
const char *kg_data_dir_find(const char *path, struct kg_arena *arena, struct kg_error *err);
/* Creates the folder if need be, and gives its real path, or NULL on failure. It locks out any
 * other daemon until *lock is closed. */
const char *kg_data_dir_claim(const char *path, int *lock, struct kg_arena *arena,
                              struct kg_error *err);

/* On the first start, writes an admin token to admin.token. */
enum kg_result kg_data_dir_issue_token(const char *folder, struct kg_database *database,
                                       struct kg_error *err);

#endif
