/* Takes files as an archive yields them, so that they are never written and read again. Such a file
 * is absent from the folder, though the folders above it are made. Names are borrowed. */
#ifndef KG_INPUT_INTAKE_H
#define KG_INPUT_INTAKE_H

#include "validators/base/buffer.h"

struct kg_intake {
    /* Gives an empty buffer with room for the entry, or NULL if that is to be written as usual. */
    struct kg_buffer *(*make_room)(void *context, const char *entry_name, uint64_t size);
    /* Whether it has taken the text in that buffer as the file at this path in the folder. */
    bool (*take)(void *context, const char *path);
    /* Hears of each path in the folder that is written, or that a link leads to. */
    void (*touch)(void *context, const char *path);
    void *context;
};

#endif
