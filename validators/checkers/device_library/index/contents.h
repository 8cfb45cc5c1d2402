/* The rules of tensile-index about what the files hold, beyond those of the library model. */
#ifndef KG_DEVICE_LIBRARY_INDEX_CONTENTS_H
#define KG_DEVICE_LIBRARY_INDEX_CONTENTS_H

#include "validators/checkers/device_library/index/names.h"

extern const struct kg_library_naming kg_index_naming;

/* The library has been read. */
void kg_index_check_contents(struct kg_indexed_library *indexed);

#endif
