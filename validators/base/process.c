#include "validators/base/process.h"

#include <jansson.h>
#include <stdlib.h>

#include "validators/base/memory.h"

static void *alloc_or_exit(size_t size)
{
    return kg_memory_resize(NULL, 1, size);
}

void kg_process_init(void)
{
    /* jansson's own allocator can fail, which would silently drop a member from a report. */
    json_set_alloc_funcs(alloc_or_exit, free);
    json_object_seed(0);
}
