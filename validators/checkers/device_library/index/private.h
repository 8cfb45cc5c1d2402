/* The parts of tensile-index. */
#ifndef KG_DEVICE_LIBRARY_INDEX_PRIVATE_H
#define KG_DEVICE_LIBRARY_INDEX_PRIVATE_H

#include "validators/checkers/device_library/index/rules.h"
#include "validators/checkers/device_library/model/library.h"
#include "validators/checkers/device_library/search.h"

struct kg_indices {
    int64_t *items;
    size_t count, capacity;
};

struct kg_listed_library {
    const char *name;
    const char *arch; /* of its first row */
    uint32_t line;    /* of the same */
    struct kg_indices indices;
    bool lacks_an_index; /* in some row */
};

/* This is what the index says the library holds. It is empty unless `usable`. */
struct kg_listing {
    bool usable;
    size_t rows;
    struct kg_texts archs; /* sorted */
    KG_VECTOR(struct kg_listed_library *) libraries;
    struct kg_map by_name;
    struct kg_map of_other_gpus; /* the libraries of the rows that `architecture` leaves out */
};

/* Reads the CSV, which exists, and reports what is wrong within it. */
void kg_index_read_listing(const struct kg_library *model, struct kg_listing *listing);

struct kg_indexed_library {
    struct kg_library model;
    struct kg_library_folder *top; /* it has every entry, file or not */
    struct kg_listing listing;
};

/* Each reports the differences and returns upstream's answer. They need a usable listing. */
bool kg_index_match_metadata(struct kg_indexed_library *library);
bool kg_index_match_code_objects(struct kg_indexed_library *library);
bool kg_index_match_lazy_count(struct kg_indexed_library *library);

/* These two need a library that has been read. */
void kg_index_require_archs(struct kg_library *model);
void kg_index_check_contents(struct kg_indexed_library *indexed);

extern const struct kg_library_rule_ids kg_index_rule_ids;

#endif
