/* Opens the library's files, and follows what the runtime will load. */
#ifndef KG_DEVICE_LIBRARY_INDEX_CONTENTS_H
#define KG_DEVICE_LIBRARY_INDEX_CONTENTS_H

#include "validators/checkers/device_library/index/names.h"

/* `entries` are those of library->folder, in the same order. Returns how many solutions the
 * catalogs hold. */
uint64_t kg_index_check_contents(struct kg_index_library *library, const struct kg_entries *entries,
                                 uint64_t max_decoded);

#endif
