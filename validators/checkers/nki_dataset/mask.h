#ifndef KG_NKI_DATASET_MASK_H
#define KG_NKI_DATASET_MASK_H

#include "validators/base/arena.h"

/* A kg_mask over struct kg_nki_secrets. Each match is replaced along with the word around it, or
 * in a path the component. A text that cannot be searched to its end is replaced whole. */
const char *kg_nki_mask(void *context, const char *text, bool is_path, struct kg_arena *arena);

#endif
