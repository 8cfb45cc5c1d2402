/* Compares the names in the library's folder with the index: upstream's three questions. */
#ifndef KG_DEVICE_LIBRARY_INDEX_NAMES_H
#define KG_DEVICE_LIBRARY_INDEX_NAMES_H

#include "validators/checkers/device_library/folder.h"
#include "validators/checkers/device_library/index/listing.h"

#define KG_INDEX_MASTER_PREFIX "TensileLibrary_lazy_"

struct kg_index_library {
    struct kg_check *check;
    struct kg_library_folder folder; /* every entry, file or not */
    struct kg_listing listing;
    struct kg_map reported_missing; /* names that an error already stands for */
    bool lacks_a_master;            /* that the index or expect-archs calls for */
};

/* Each reports the differences and returns upstream's answer. They need a usable listing. */
bool kg_index_match_metadata(struct kg_index_library *library);
bool kg_index_match_code_objects(struct kg_index_library *library);
bool kg_index_match_lazy_count(struct kg_index_library *library);

void kg_index_require_archs(struct kg_index_library *library, const struct kg_texts *archs);

#endif
