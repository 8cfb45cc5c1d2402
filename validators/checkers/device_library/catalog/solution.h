/* One solution of a catalog: the types of its fields, and what it needs of its kernel. */
#ifndef KG_DEVICE_LIBRARY_CATALOG_SOLUTION_H
#define KG_DEVICE_LIBRARY_CATALOG_SOLUTION_H

#include "validators/checkers/device_library/catalog/faults.h"
#include "validators/formats/binary/msgpack.h"

/* This says whether a kernel was compiled from source, which decides the file that holds it. */
enum kg_origin { KG_ORIGIN_UNKNOWN, KG_ORIGIN_ASSEMBLY, KG_ORIGIN_SOURCE };

struct kg_solution {
    int64_t index;
    uint64_t kernel;  /* the kg_map_hash of the kernel's name */
    uint64_t name_at; /* where that name is in the decoded file; 0 if it has none */
    uint64_t archs;   /* the architectures whose tables select it; see selection.h */
    /* Its operation and the types of A and D. Within a catalog, equal ones are one pointer. */
    const char *problem_type;
    uint32_t sizes;   /* how many places in the tables select it */
    uint32_t threads; /* in a work group, if `has_threads` */
    uint32_t waves;   /* in a work group, if `has_waves` */
    enum kg_origin origin;
    bool has_index, has_threads, has_waves;
    bool is_custom; /* its kernel was written by hand, and has a launch shape of its own */
    bool is_lite;   /* it is for the runtime of hipBLASLt and hipSPARSELt */
    bool is_recent; /* it has a field that came after that runtime began to need a Mapping */
};

/* Reads one whole value. `place` counts the catalog's solutions from 0, for messages. The
 * problem type is in the arena. */
struct kg_solution kg_solution_read(struct kg_msgpack *reader, unsigned depth, size_t place,
                                    struct kg_arena *arena, struct kg_flaw *wrong_types);

#endif
