/* A Tensile master or shard. The reader takes one whole value, and fails when that has the wrong
 * shape. Ask the MessagePack reader first: after its failure the result means nothing. */
#ifndef KG_DEVICE_LIBRARY_CATALOG_CATALOG_H
#define KG_DEVICE_LIBRARY_CATALOG_CATALOG_H

#include "validators/base/text.h"
#include "validators/checkers/device_library/loader/loader.h"

/* A set of architectures has bit N for the catalog's processor N. The last bit stands for a top
 * row that names no processor, and so serves them all. LLVM knows about 50. */
enum { KG_MAX_PROCESSORS = 63 };
#define KG_EVERY_ARCH (UINT64_C(1) << KG_MAX_PROCESSORS)

struct kg_placeholder {
    const char *shard;
    uint64_t archs;
    uint32_t cu_count; /* that its top row asks for; 0 if GPUs with any count reach it */
};

struct kg_placeholders {
    struct kg_placeholder *items;
    size_t count, capacity;
};

/* This says whether a kernel was compiled from source, which decides the file that holds it. */
enum kg_origin { KG_ORIGIN_UNKNOWN, KG_ORIGIN_ASSEMBLY, KG_ORIGIN_SOURCE };

struct kg_solution {
    int64_t index;
    uint64_t kernel;  /* the kg_map_hash of the kernel's name */
    uint64_t at;      /* where it begins in the decoded file */
    uint64_t name_at; /* where that name is; 0 if it has none */
    uint64_t archs;   /* the architectures whose tables select it */
    /* Its operation and the types of A and D. Within a catalog, equal ones are one pointer. */
    const char *problem_type;
    uint32_t sizes;   /* how many places in the tables select it */
    uint32_t threads; /* in a work group; 0 if that is not known */
    uint32_t waves;   /* in a work group, if `has_waves` */
    enum kg_origin origin;
    bool has_index, has_waves;
    bool is_custom; /* its kernel was written by hand, and has a launch shape of its own */
    bool is_recent; /* it has a field that came after hipBLASLt began to need a Mapping */
};

struct kg_solutions {
    struct kg_solution *items;
    size_t count, capacity;
};

/* These are the faults that a catalog of the right shape can have within itself, beyond those
 * that the loader's tables find. */
enum kg_catalog_fault {
    KG_FAULT_DUPLICATE_INDEX,
    KG_FAULT_DANGLING_INDEX,
    KG_FAULT_KEY_ARITY,
    KG_FAULT_KINDS,
};

struct kg_catalog {
    struct kg_solutions solutions;       /* sorted by index */
    struct kg_placeholders placeholders; /* the shards that it loads; distinct */
    struct kg_texts processors;          /* distinct */
    struct kg_faults faults[KG_FAULT_KINDS];
    uint64_t tree_at; /* where `library` begins in the decoded file */
};

/* Set the loader's reader, runtime and arena. The catalog lives in `arena`, and needs nothing in
 * the loader's. */
enum kg_result kg_catalog_read(struct kg_loader *loader, struct kg_arena *arena,
                               struct kg_catalog *catalog, struct kg_error *err);
/* Reads as far as the first solution, whose keys tell the runtime. It is 0 if there is none. */
enum kg_runtime kg_catalog_runtime(struct kg_msgpack *reader);

/* The solution that has this index, or NULL. */
struct kg_solution *kg_catalog_find(const struct kg_solutions *solutions, int64_t index);

/* Whether the bytes can name a file beside the catalog: not empty, and no slash, \ or NUL. */
bool kg_catalog_is_plain_name(const char *bytes, size_t length);

#endif
