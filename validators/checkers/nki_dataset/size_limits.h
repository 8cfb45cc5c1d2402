#ifndef KG_NKI_DATASET_SIZE_LIMITS_H
#define KG_NKI_DATASET_SIZE_LIMITS_H

#include "validators/base/text.h"

enum {
    /* Each thread holds one file whole. */
    KG_NKI_MAX_FILE_BYTES = 256 << 20,
    /* Parsed, a file can take some tens of times its size. */
    KG_NKI_MAX_PARSED_BYTES = 32 << 20,
};

static inline bool kg_nki_is_parsed(const char *name)
{
    return kg_text_ends_with(name, ".py") || kg_text_ends_with(name, ".yaml") ||
           kg_text_ends_with(name, ".json");
}

static inline uint64_t kg_nki_size_limit(const char *name)
{
    return kg_nki_is_parsed(name) ? KG_NKI_MAX_PARSED_BYTES : KG_NKI_MAX_FILE_BYTES;
}

#endif
