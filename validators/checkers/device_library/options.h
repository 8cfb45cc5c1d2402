/* The options that hipblaslt-layout and tensile-index share. */
#ifndef KG_DEVICE_LIBRARY_OPTIONS_H
#define KG_DEVICE_LIBRARY_OPTIONS_H

#include "validators/engine/run/check.h"

#define KG_OPTION_EXPECT_ARCHS                                                                     \
    {                                                                                              \
        .name = "expect-archs", .value_name = "LIST", .normalise = kg_library_normalise_archs,     \
        .help = "Architectures that the library must hold, separated by commas or semicolons."     \
    }

#define KG_OPTION_ARCHITECTURE                                                                     \
    {                                                                                              \
        .name = "architecture", .value_name = "LIST", .default_value = "all",                      \
        .normalise = kg_library_normalise_architecture, .narrows = true,                           \
        .help = "Check only these architectures, separated by commas or semicolons."               \
    }

#define KG_OPTION_WORKLOAD                                                                         \
    {                                                                                              \
        .name = "workload", .kind = KG_OPTION_PATH, .value_name = "FILE",                          \
        .help = "A hipBLASLt or rocBLAS log. Each GEMM in it must have a kernel."                  \
    }

#define KG_OPTION_MAX_DECODED_BYTES                                                                \
    {                                                                                              \
        .name = "max-decoded-bytes", .value_name = "N", .default_value = "1073741824",             \
        .normalise = kg_library_normalise_bytes,                                                   \
        .help = "The most bytes that one file may decompress to."                                  \
    }

const char *kg_library_normalise_archs(const char *value, struct kg_arena *arena,
                                       struct kg_error *err);
const char *kg_library_normalise_architecture(const char *value, struct kg_arena *arena,
                                              struct kg_error *err);
const char *kg_library_normalise_bytes(const char *value, struct kg_arena *arena,
                                       struct kg_error *err);

/* A GPU as an option names it, such as gfx90a:xnack+ or gfx942_304cu. */
struct kg_gpu {
    const char *arch;
    unsigned xnack;            /* KG_XNACK_ANY unless a mode is demanded */
    uint32_t cu_count;         /* 0 unless one is given */
    const char *option, *text; /* the option that names it, and its one spelling */
    const char *given;         /* as the user spelt it */
};

struct kg_gpus {
    struct kg_gpu *items;
    size_t count, capacity;
};

/* This is empty when the option was not given, or is `all`. */
struct kg_gpus kg_library_gpus(struct kg_check *check, size_t option);
uint64_t kg_library_max_decoded(const struct kg_check *check, size_t option);

#endif
