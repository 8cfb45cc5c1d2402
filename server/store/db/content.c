#include "server/store/db/content.h"

#include <stdlib.h>
#include <zstd.h>

#include "server/store/db/sql.h"
#include "validators/base/digest.h"

int64_t kg_content_put(struct kg_store *store, const void *bytes, size_t size)
{
    uint8_t digest[KG_SHA256_BYTES];

    kg_digest_sha256(digest, bytes, size);
    int64_t id = KG_SELECT_INT(store, "SELECT id FROM content WHERE digest = ?",
                               BLOB(digest, sizeof digest));
    if (id)
        return id;
    void *frame = kg_memory_alloc(ZSTD_compressBound(size), 1);
    size_t frame_size =
        ZSTD_compress(frame, ZSTD_compressBound(size), bytes, size, ZSTD_CLEVEL_DEFAULT);
    if (ZSTD_isError(frame_size))
        kg_memory_exhausted();
    id = KG_INSERT(store, "INSERT INTO content (digest, bytes) VALUES (?, ?)",
                   BLOB(digest, sizeof digest), BLOB(frame, frame_size));
    free(frame);
    return id;
}

void *kg_content_get(struct kg_store *store, int64_t id, struct kg_arena *arena, size_t *size)
{
    struct kg_query query = KG_QUERY(store, "SELECT bytes FROM content WHERE id = ?", INT(id));
    size_t frame_size = 0;
    const void *frame = kg_sql_next(&query) ? kg_sql_blob(&query, &frame_size) : NULL;
    unsigned long long length = frame ? ZSTD_getFrameContentSize(frame, frame_size) : 0;

    /* Also zstd's values for "unknown" and "error". */
    if (length > INT32_MAX)
        length = 0;
    void *bytes = kg_arena_alloc(arena, length + 1, 1);
    if (id && (!frame || ZSTD_decompress(bytes, length, frame, frame_size) != length))
        kg_sql_corrupt(store, "a report's content does not decompress");
    kg_sql_close(&query);
    if (size)
        *size = length;
    return bytes;
}

void kg_content_drop(struct kg_store *store, int64_t id)
{
    KG_EXECUTE(store,
               "DELETE FROM content WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM report"
               " WHERE summary = ?1 OR findings = ?1 OR marks = ?1 OR coverage = ?1"
               " OR inventory = ?1 OR timed_series = ?1 OR presence = ?1)"
               " AND NOT EXISTS (SELECT 1 FROM dropped_list WHERE content = ?1)",
               INT(id));
}
