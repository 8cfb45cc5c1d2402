/* Bytes that many runs share: stored once, compressed. */
#ifndef KG_STORE_DB_CONTENT_H
#define KG_STORE_DB_CONTENT_H

#include "server/store/db/store.h"

int64_t kg_content_put(struct kg_store *store, const void *bytes, size_t size);
/* The bytes, followed by a NUL; empty for id 0. `size` may be NULL. */
void *kg_content_get(struct kg_store *store, int64_t id, struct kg_arena *arena, size_t *size);
/* Removes it unless a report uses it. */
void kg_content_drop(struct kg_store *store, int64_t id);

#endif
