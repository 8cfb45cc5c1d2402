#include "validators/base/memory.h"

#include <stdio.h>
#include <stdlib.h>

void kg_memory_exhausted(void)
{
    fputs("kernelgate: out of memory\n", stderr);
    _Exit(KG_EXIT_OUT_OF_MEMORY);
}

void *kg_memory_alloc(size_t count, size_t size)
{
    void *block = calloc(count ? count : 1, size ? size : 1);
    if (!block)
        kg_memory_exhausted();
    return block;
}

void *kg_memory_resize(void *block, size_t count, size_t size)
{
    void *resized = reallocarray(block, count ? count : 1, size ? size : 1);
    if (!resized)
        kg_memory_exhausted();
    return resized;
}
