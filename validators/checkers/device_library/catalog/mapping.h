/* hipBLASLt's Mapping file, which says what shard holds a solution index. */
#ifndef KG_DEVICE_LIBRARY_CATALOG_MAPPING_H
#define KG_DEVICE_LIBRARY_CATALOG_MAPPING_H

#include "validators/base/arena.h"
#include "validators/formats/binary/msgpack.h"

struct kg_mapping_entry {
    int32_t first_index;
    uint32_t place; /* in the file; of equal keys the last counts */
    const char *shard;
};

/* Sorted by index. */
struct kg_mapping {
    struct kg_mapping_entry *items;
    size_t count, capacity;
};

/* It works as kg_catalog_read does. */
enum kg_result kg_mapping_read(struct kg_msgpack *reader, struct kg_arena *arena,
                               struct kg_mapping *mapping, struct kg_error *err);
/* The shard that the runtime looks in, or NULL. */
const char *kg_mapping_shard(const struct kg_mapping *mapping, int64_t index);

#endif
