#ifndef KG_BASE_ASCII_H
#define KG_BASE_ASCII_H

#include <string.h>

#include "validators/base/memory.h"

/* Whether no byte is above 127. Many times as fast as validating UTF-8, which it spares. */
static inline bool kg_ascii_only(const char *bytes, size_t length)
{
    uint64_t words[4], seen = 0;

    for (; length >= sizeof words; bytes += sizeof words, length -= sizeof words) {
        memcpy(words, bytes, sizeof words);
        seen |= words[0] | words[1] | words[2] | words[3];
    }
    while (length > 0)
        seen |= (unsigned char)bytes[--length];
    return !(seen & UINT64_C(0x8080808080808080));
}

#endif
