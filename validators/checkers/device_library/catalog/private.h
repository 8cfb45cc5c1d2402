/* The readers of a catalog's two parts: its solutions, and the selection tree that leads from a
 * problem to a solution or a shard. */
#ifndef KG_DEVICE_LIBRARY_CATALOG_PRIVATE_H
#define KG_DEVICE_LIBRARY_CATALOG_PRIVATE_H

#include "validators/checkers/device_library/catalog/catalog.h"

/* A node's mention of a solution. */
struct kg_reference {
    int32_t index;
    uint32_t row; /* in its table, from 0 */
    uint64_t archs;
};

struct kg_selection {
    const char *fault;                   /* why it is no tree at all, or NULL */
    struct kg_texts processors;          /* distinct */
    struct kg_placeholders placeholders; /* a shard may be there more than once */
    KG_VECTOR(struct kg_reference) references;
    struct kg_faults wrong_types, empty_tables, wrong_keys, unknown_nodes;
};

/* Reads one whole value. The result lives in the arena. */
struct kg_selection kg_selection_read(struct kg_msgpack *reader, unsigned depth,
                                      struct kg_arena *arena);

/* Reads one whole value. `place` counts the catalog's solutions from 0, for messages. The
 * problem type is in the arena. */
struct kg_solution kg_solution_read(struct kg_msgpack *reader, unsigned depth, size_t place,
                                    struct kg_arena *arena, struct kg_faults *wrong_types);

#endif
