/* The runtimes' loaders as data: the keys that each place of a catalog has, their types, and the
 * names that a place takes. The tables come from experiments on hipBLASLt and rocBLAS 7.2.4, and
 * from the catalogs and sources of older and newer releases. */
#ifndef KG_DEVICE_LIBRARY_LOADER_TABLE_H
#define KG_DEVICE_LIBRARY_LOADER_TABLE_H

#include "validators/base/memory.h"
#include "validators/checkers/device_library/loader/conditions.h"

/* A catalog is for one runtime, and a row for a set of them. hipSPARSELt has hipBLASLt's. */
enum kg_runtime {
    KG_ROCBLAS = 1,
    KG_HIPBLASLT_7 = 2,     /* up to ROCm 7.2 */
    KG_HIPBLASLT_NEWER = 4, /* A and B each have a compute input type */
    KG_HIPBLASLT = KG_HIPBLASLT_7 | KG_HIPBLASLT_NEWER,
    KG_EVERY_RUNTIME = KG_ROCBLAS | KG_HIPBLASLT,
};

enum kg_loader_kind {
    KG_LOAD_ANYTHING,
    KG_LOAD_STRING,
    KG_LOAD_BOOLEAN,
    KG_LOAD_INT32,
    KG_LOAD_INT64,
    KG_LOAD_UINT64,
    KG_LOAD_NUMBER,
    KG_LOAD_BINARY,
    KG_LOAD_NAME,      /* a string that is one of `rows` */
    KG_LOAD_PROCESSOR, /* a string that names an architecture */
    KG_LOAD_LIST,      /* an array of `item` */
    KG_LOAD_MAP,       /* a map from any keys to `item` */
    KG_LOAD_RECORD,    /* a map whose keys are `rows`; other keys are ignored */
    KG_LOAD_CHOICE,    /* a map whose `type` is one of `rows`, which gives its other keys */
};

/* A value with a role means something to the proof, so it is handed to the catalog's reader. */
enum kg_loader_role {
    KG_ROLE_NONE,

    KG_ROLE_SOLUTION_INDEX,
    KG_ROLE_KERNEL_NAME,
    KG_ROLE_OPERATION,
    KG_ROLE_INPUT_TYPE,
    KG_ROLE_OUTPUT_TYPE,
    KG_ROLE_IS_SOURCE,
    KG_ROLE_WORK_GROUP,
    KG_ROLE_WORK_GROUP_SIZE,
    KG_ROLE_WAVES,
    KG_ROLE_CUSTOM_NAME,
    KG_ROLE_IS_GENERATED,
    KG_ROLE_RECENT_KEY,

    KG_ROLE_ROW,
    KG_ROLE_PROCESSOR,
    KG_ROLE_CU_COUNT,
    KG_ROLE_PLACEHOLDER,
    KG_ROLE_SHARD_NAME,
    KG_ROLE_SELECTED_INDEX,
    KG_ROLE_SELECTED_INDICES,
    KG_ROLE_MATCHING,
    KG_ROLE_DISTANCE,
    KG_ROLE_PROPERTIES,
    KG_ROLE_TABLE,
    KG_ROLE_TABLE_ROW,
    KG_ROLE_TABLE_KEY,
    KG_ROLE_TABLE_INDEX,
    KG_ROLE_TABLE_NODE,
    KG_ROLE_TABLE_BIN,
    KG_ROLE_TABLE_COUNT,

    KG_ROLE_EXTOP_KERNEL,
    KG_ROLE_EXTOP_FILE,
};

/* These are the things that a fault makes the runtime do. */
enum kg_effect {
    KG_EFFECT_BAD_CAST,
    KG_EFFECT_REFUSAL,
    KG_EFFECT_DIVISION_BY_ZERO,
    KG_EFFECT_BAD_ACCESS,
    KG_EFFECT_NO_SOLUTION,
    KG_EFFECT_FAILED_LAUNCH,
};

/* An integer, or a list's length, outside this range has that effect in those runtimes. */
struct kg_loader_range {
    enum kg_runtime runtimes;
    int64_t least, most;
    enum kg_effect effect;
};

struct kg_loader_type {
    enum kg_loader_kind kind;
    enum kg_loader_role role;
    const char *noun; /* for a name or a choice */
    const struct kg_loader_row *rows;
    const struct kg_loader_type *item;
    struct kg_loader_range range;
};

enum kg_loader_need {
    KG_NEED_OPTIONAL,
    KG_NEED_ALWAYS,
    KG_NEED_BY_RELEASE, /* some releases require the key, and the others do not know it */
    KG_NEED_NAME,       /* the row is no key */
};

/* A key or a name. A table ends with a NULL name, and a table of keys has at most 64. */
struct kg_loader_row {
    const char *name;
    uint8_t length, runtimes, need;
    uint8_t fact, relation;            /* of a predicate; see conditions.h */
    const struct kg_loader_type *type; /* for a name, a record or NULL */
};

extern const struct kg_loader_type kg_loader_node, kg_loader_solution;
extern const struct kg_loader_row kg_loader_nodes[];
/* These are the tables of every place that takes a predicate. The list ends with NULL. */
extern const struct kg_loader_row *const kg_loader_predicates[];
/* These are the choices that the loader looks for inside a value that it does not understand. */
extern const struct kg_loader_row kg_loader_shard_and_processor[];
/* Each row names an operation, and gives the keys of one of its kernels. */
extern const struct kg_loader_row kg_loader_extop_operations[];
extern const struct kg_loader_type kg_loader_other_extop_kernel;

#endif
