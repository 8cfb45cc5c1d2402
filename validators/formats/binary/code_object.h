/* AMD GPU code objects: an ELF file, a Clang offload bundle of them, or a compressed bundle. */
#ifndef KG_FORMATS_BINARY_CODE_OBJECT_H
#define KG_FORMATS_BINARY_CODE_OBJECT_H

#include "validators/base/text.h"
#include "validators/formats/binary/device_code.h"

/* The runtime compiles this code for whatever GPU it finds. */
#define KG_SPIRV_TARGET "amdgcnspirv"

struct kg_code_object {
    struct kg_device_code *items;
    size_t count, capacity;
};

/* KG_STREAM_CORRUPT stands for anything that is not a sound code object. KG_STREAM_TOO_LARGE
 * leaves *err alone. Of the file, `fd`, `size`, `max_decoded` and `cache` count. The object lives
 * in the arena. */
enum kg_stream_state kg_code_object_read(const struct kg_byte_source *file,
                                         struct kg_scratch *scratch, struct kg_arena *arena,
                                         struct kg_code_object *object, struct kg_error *err);

/* Gives the architectures that the bundle at this place lists, sorted, without reading its code.
 * SPIR-V is KG_SPIRV_TARGET. There are none if no bundle begins there. */
enum kg_result kg_code_object_targets(int fd, uint64_t offset, uint64_t size,
                                      struct kg_arena *arena, struct kg_texts *targets,
                                      struct kg_error *err);
/* Appends a bundle that lists those, and has no code. */
void kg_code_object_write_targets(const struct kg_texts *targets, struct kg_buffer *out);

#endif
