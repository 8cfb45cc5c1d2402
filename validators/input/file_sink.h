/* Receives files as an archive yields them, so that they are not written and read again. Such a
 * file is absent from the folder, though the folders above it are made. Names are borrowed. */
#ifndef KG_INPUT_FILE_SINK_H
#define KG_INPUT_FILE_SINK_H

#include "validators/base/buffer.h"

struct kg_file_sink {
    /* Gives an empty buffer with room for the entry, or NULL if that is to be written as usual. */
    struct kg_buffer *(*make_room)(void *context, const char *entry_name, uint64_t size);
    /* Whether it has taken the text in that buffer as the file at this path in the folder. */
    bool (*take)(void *context, const char *path);
    /* Is called for each path in the folder that is written, or that a link leads to. */
    void (*note_change)(void *context, const char *path);
    void *context;
};

#endif
