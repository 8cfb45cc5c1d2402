/* One AMD GPU ELF file: what it was built for, and the kernels that it holds. */
#ifndef KG_FORMATS_BINARY_DEVICE_CODE_H
#define KG_FORMATS_BINARY_DEVICE_CODE_H

#include "validators/base/parallel.h"
#include "validators/formats/binary/stream.h"

/* The runtime can launch a kernel only if it has all three parts. */
enum { KG_KERNEL_SYMBOL = 1, KG_KERNEL_DESCRIPTOR = 2, KG_KERNEL_NOTE = 4, KG_KERNEL_WHOLE = 7 };

/* These are the modes of a GPU that code may run in. */
enum { KG_XNACK_OFF = 1, KG_XNACK_ON = 2, KG_XNACK_ANY = 3 };

struct kg_kernel {
    uint64_t id; /* the kg_map_hash of its name, since a release has 100 MB of names */
    uint32_t lds_bytes, max_threads, wavefront; /* from its note; 0 if that does not say */
    uint32_t parts;
};

struct kg_device_code {
    uint64_t offset, size;
    const char *id_arch; /* from a bundle entry's id, maybe ""; NULL for a bare ELF file */
    uint8_t machine;     /* EF_AMDGPU_MACH */
    uint8_t xnack;
    bool stripped;
    KG_VECTOR(struct kg_kernel) kernels; /* sorted by id */
    /* These are the names of two kernels that a finding may be about, or NULL. */
    const char *most_lds, *first_wave32;
};

struct kg_elf_reader {
    struct kg_stream *stream;
    struct kg_scratch *scratch;
    struct kg_arena *arena;
    unsigned rewinds_left; /* how often it may yet go back for tables that follow the code */
};

/* Reads the file that `offset` and `size` give, and fills in the rest. It holds only the file's
 * tables in memory, and passes over the code. */
enum kg_result kg_device_code_read(struct kg_elf_reader *reader, struct kg_device_code *code,
                                   struct kg_error *err);

/* NULL if the code has no part of that kernel. */
const struct kg_kernel *kg_device_code_find(const struct kg_device_code *code, uint64_t id);
/* Whether some kernel has all its parts. */
bool kg_device_code_has_kernels(const struct kg_device_code *code);

#endif
