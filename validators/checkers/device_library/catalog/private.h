/* The readers of a catalog's two parts: its solutions, and the selection tree that leads from a
 * problem to a solution or a shard. Each keeps what the proof needs while the loader reads. */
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
    struct kg_faults empty_tables, wrong_keys;
};

/* Reads the value of `library`. The result lives in the loader's arena. */
struct kg_selection kg_selection_read(struct kg_loader *loader);
/* Reads the solution that has this place in the catalog's list. */
struct kg_solution kg_solution_read(struct kg_loader *loader, uint32_t place);

#endif
