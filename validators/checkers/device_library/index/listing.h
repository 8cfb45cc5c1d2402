/* What the index says the library holds, and the rules about its rows. */
#ifndef KG_DEVICE_LIBRARY_INDEX_LISTING_H
#define KG_DEVICE_LIBRARY_INDEX_LISTING_H

#include "validators/base/map.h"
#include "validators/checkers/device_library/search.h"
#include "validators/engine/run/check.h"

struct kg_indices {
    int64_t *items;
    size_t count, capacity;
};

struct kg_listed_library {
    const char *name;
    uint32_t line; /* of its first row */
    struct kg_indices indices;
    bool lacks_an_index; /* in some row */
};

/* Empty unless `usable`. */
struct kg_listing {
    bool usable;
    size_t rows;
    struct kg_texts archs; /* sorted */
    KG_VECTOR(struct kg_listed_library *) libraries;
    struct kg_map by_name;
};

/* Reads the CSV, which exists, and reports what is wrong within it. */
void kg_index_read_listing(struct kg_check *check, struct kg_listing *listing);

#endif
