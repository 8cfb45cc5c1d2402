/* Tensile's MessagePack files. Each reader takes one whole value, and fails when that has the
 * wrong shape. Ask the MessagePack reader first: after its failure the result means nothing. */
#ifndef KG_FORMATS_BINARY_CATALOG_H
#define KG_FORMATS_BINARY_CATALOG_H

#include "validators/base/text.h"
#include "validators/formats/binary/msgpack.h"

struct kg_indices {
    int64_t *items;
    size_t count, capacity;
};

/* A master or a shard. */
struct kg_catalog {
    uint64_t solutions;
    int64_t lowest_index;         /* if it has solutions */
    struct kg_indices indices;    /* in file order, if asked for */
    struct kg_texts placeholders; /* the shards that it loads; distinct */
    struct kg_texts processors;   /* distinct */
};

enum kg_result kg_catalog_read(struct kg_msgpack *reader, bool with_indices, struct kg_arena *arena,
                               struct kg_catalog *catalog, struct kg_error *err);

/* hipBLASLt's ExtOp library, a map by architecture. Fills `processors` alone. */
enum kg_result kg_catalog_read_extop(struct kg_msgpack *reader, struct kg_arena *arena,
                                     struct kg_catalog *catalog, struct kg_error *err);

/* Whether the bytes can name a file beside the catalog: not empty, and no slash, \ or NUL. */
bool kg_catalog_is_plain_name(const char *bytes, size_t length);

#endif
