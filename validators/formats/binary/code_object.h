/* AMD GPU code objects: an ELF file, a Clang offload bundle of them, or a compressed bundle. */
#ifndef KG_FORMATS_BINARY_CODE_OBJECT_H
#define KG_FORMATS_BINARY_CODE_OBJECT_H

#include "validators/formats/binary/device_code.h"

struct kg_code_object {
    struct kg_device_code *items;
    size_t count, capacity;
};

/* KG_STREAM_CORRUPT stands for anything that is not a sound code object. KG_STREAM_TOO_LARGE
 * leaves *err alone. The object lives in the arena. */
enum kg_stream_state kg_code_object_read(int fd, uint64_t size, uint64_t max_decoded,
                                         struct kg_scratch *scratch, struct kg_arena *arena,
                                         struct kg_code_object *object, struct kg_error *err);

#endif
