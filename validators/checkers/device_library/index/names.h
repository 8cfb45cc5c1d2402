/* Compares the names in the library's folder with the index: upstream's three questions. */
#ifndef KG_DEVICE_LIBRARY_INDEX_NAMES_H
#define KG_DEVICE_LIBRARY_INDEX_NAMES_H

#include "validators/checkers/device_library/index/listing.h"
#include "validators/checkers/device_library/model/library.h"

struct kg_indexed_library {
    struct kg_library model;
    struct kg_library_folder *top; /* it has every entry, file or not */
    struct kg_listing listing;
};

/* Each reports the differences and returns upstream's answer. They need a usable listing. */
bool kg_index_match_metadata(struct kg_indexed_library *library);
bool kg_index_match_code_objects(struct kg_indexed_library *library);
bool kg_index_match_lazy_count(struct kg_indexed_library *library);

/* The library has been read. */
void kg_index_require_archs(struct kg_indexed_library *library, const struct kg_texts *archs);

#endif
