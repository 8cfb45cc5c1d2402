/* Looks files up as the runtime does: the shards that a master names, and their code objects. */
#ifndef KG_DEVICE_LIBRARY_MODEL_LOOKUP_H
#define KG_DEVICE_LIBRARY_MODEL_LOOKUP_H

#include "validators/checkers/device_library/model/library.h"

/* A code object as the runtime asks for it. */
struct kg_library_code {
    const char *stem, *extension;
    struct kg_library_file *variants[KG_VARIANTS]; /* NULL where there is none */
    bool exists;
};

/* Whether a master in the folder is for this GPU. */
bool kg_lookup_serves(const struct kg_library_folder *folder, const struct kg_gpu *gpu);
/* Says that at or below this path, nothing that depends on a master could be checked. */
void kg_lookup_skip(struct kg_library *library, const char *path);

bool kg_use_reaches(const struct kg_catalog_use *use, const struct kg_solution *solution);
/* How many of the solutions that this use reaches have a kernel of this origin. */
size_t kg_use_count(const struct kg_catalog_use *use, enum kg_origin origin);
/* The code object that holds this use's kernels of this origin, which must be known. */
struct kg_library_code kg_lookup_code(const struct kg_library *library,
                                      const struct kg_catalog_use *use, enum kg_origin origin);
struct kg_library_code kg_lookup_helpers(const struct kg_library *library,
                                         const struct kg_library_arch *arch);
/* The stem of the architecture's own Mapping. */
const char *kg_lookup_mapping_stem(struct kg_arena *arena, const char *arch);
bool kg_lookup_is_lazy(const struct kg_library_arch *arch);

#endif
