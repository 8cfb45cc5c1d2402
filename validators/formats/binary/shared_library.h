/* A host's ELF shared library: its strings, and the GPUs that it has code for. It is never run, and
 * its code, which can fill a gigabyte, is never read. */
#ifndef KG_FORMATS_BINARY_SHARED_LIBRARY_H
#define KG_FORMATS_BINARY_SHARED_LIBRARY_H

#include "validators/base/text.h"

struct kg_shared_library {
    const char *strings; /* .rodata and .dynstr, with a NUL after each */
    size_t strings_length;
    struct kg_texts targets; /* of the first bundle in .hip_fatbin; none if there is none */
};

/* The result lives in the arena. */
enum kg_result kg_shared_library_read(int fd, uint64_t size, struct kg_arena *arena,
                                      struct kg_shared_library *library, struct kg_error *err);
/* Appends a small ELF file of which the reader gives the same result. */
void kg_shared_library_write(const struct kg_shared_library *library, struct kg_buffer *out);

#endif
