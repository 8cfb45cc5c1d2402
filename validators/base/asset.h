/* Files compiled into a program by build-aux/embed. A list ends with a NULL name. */
#ifndef KG_BASE_ASSET_H
#define KG_BASE_ASSET_H

#include <stddef.h>

struct kg_asset {
    const char *name;  /* without its folder */
    const char *bytes; /* followed by a NUL */
    size_t size;
};

#endif
