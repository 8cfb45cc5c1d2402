/* hipBLASLt's ExtOp catalog, which maps architecture, operation and type to a list of kernels. */
#ifndef KG_DEVICE_LIBRARY_CATALOG_EXTOP_H
#define KG_DEVICE_LIBRARY_CATALOG_EXTOP_H

#include "validators/base/text.h"
#include "validators/checkers/device_library/loader/loader.h"

struct kg_extop_kernel {
    const char *arch;
    const char *name, *path; /* func_name and co_path; NULL unless that is a string */
};

struct kg_extop_catalog {
    struct kg_texts archs;
    KG_VECTOR(struct kg_extop_kernel) kernels;
};

/* It works as kg_catalog_read does. */
enum kg_result kg_extop_read(struct kg_loader *loader, struct kg_arena *arena,
                             struct kg_extop_catalog *catalog, struct kg_error *err);

#endif
