/* A catalog's `library`: the tree of nodes that leads from a problem to a solution or a shard. */
#ifndef KG_DEVICE_LIBRARY_CATALOG_SELECTION_H
#define KG_DEVICE_LIBRARY_CATALOG_SELECTION_H

#include "validators/base/text.h"
#include "validators/checkers/device_library/catalog/faults.h"
#include "validators/formats/binary/msgpack.h"

/* A set of architectures has bit N for the catalog's processor N. The last bit stands for a top
 * row that names no processor, and so serves them all. LLVM knows about 50. */
enum { KG_MAX_PROCESSORS = 63 };
#define KG_EVERY_ARCH (UINT64_C(1) << KG_MAX_PROCESSORS)

struct kg_placeholder {
    const char *shard;
    uint64_t archs;
};

struct kg_placeholders {
    struct kg_placeholder *items;
    size_t count, capacity;
};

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
    uint64_t table_rows;
    struct kg_flaw wrong_types, empty_tables, wrong_keys, unknown_nodes;
};

/* Reads one whole value. The result lives in the arena. */
struct kg_selection kg_selection_read(struct kg_msgpack *reader, unsigned depth,
                                      struct kg_arena *arena);

/* Whether the bytes can name a file beside the catalog: not empty, and no slash, \ or NUL. */
bool kg_selection_is_plain_name(const char *bytes, size_t length);

#endif
