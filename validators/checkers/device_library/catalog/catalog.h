/* A Tensile master or shard. The reader takes one whole value, and fails when that has the wrong
 * shape. Ask the MessagePack reader first: after its failure the result means nothing. */
#ifndef KG_DEVICE_LIBRARY_CATALOG_CATALOG_H
#define KG_DEVICE_LIBRARY_CATALOG_CATALOG_H

#include "validators/checkers/device_library/catalog/selection.h"
#include "validators/checkers/device_library/catalog/solution.h"

struct kg_solutions {
    struct kg_solution *items;
    size_t count, capacity;
};

/* These are the faults that a catalog of the right shape can have within itself. */
enum kg_catalog_flaw {
    KG_FLAW_WRONG_TYPE,
    KG_FLAW_DUPLICATE_INDEX,
    KG_FLAW_DANGLING_INDEX,
    KG_FLAW_KEY_ARITY,
    KG_FLAW_UNKNOWN_NODE, /* its text is the node's type */
    KG_FLAW_KINDS,
};

struct kg_catalog {
    struct kg_solutions solutions;       /* sorted by index */
    struct kg_placeholders placeholders; /* the shards that it loads; distinct */
    struct kg_texts processors;          /* distinct */
    uint64_t table_rows;
    struct kg_flaw flaws[KG_FLAW_KINDS];
};

/* The catalog lives in the arena, and needs nothing in the scratch arena. */
enum kg_result kg_catalog_read(struct kg_msgpack *reader, struct kg_arena *scratch,
                               struct kg_arena *arena, struct kg_catalog *catalog,
                               struct kg_error *err);

#endif
