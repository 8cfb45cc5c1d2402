/* What each master leads the runtime to: its shards, and the code objects that they need. */
#ifndef KG_DEVICE_LIBRARY_MODEL_LOOKUP_H
#define KG_DEVICE_LIBRARY_MODEL_LOOKUP_H

#include "validators/checkers/device_library/model/library.h"

/* The runtime tries each of these before a code object's extension. The empty one is last here. */
enum { KG_VARIANTS = 3 };
extern const struct kg_library_variant {
    const char *suffix;
    unsigned xnack;
} kg_library_variants[KG_VARIANTS];

/* A code object as the runtime asks for it. */
struct kg_library_code {
    const char *stem, *extension;
    struct kg_library_file *variants[KG_VARIANTS]; /* NULL where there is none */
    bool exists;
};

/* Fills the folder's `archs`, and reports the shards and code objects that are missing. */
void kg_routes_follow(struct kg_library *library, struct kg_library_folder *folder);
/* Says that at or below this path, nothing that depends on a master could be checked. */
void kg_routes_skip(struct kg_library *library, const char *path);

bool kg_routes_reach(const struct kg_library_route *route, const struct kg_solution *solution);
/* How many of the solutions that the route reaches have a kernel of this origin. */
size_t kg_routes_count(const struct kg_library_route *route, enum kg_origin origin);
/* The code object that holds the route's kernels of this origin, which must be known. */
struct kg_library_code kg_routes_code(const struct kg_library *library,
                                      const struct kg_library_route *route, enum kg_origin origin);
struct kg_library_code kg_routes_helpers(const struct kg_library *library,
                                         const struct kg_library_arch *arch);
/* The stem of the architecture's own Mapping. */
const char *kg_routes_mapping_stem(struct kg_arena *arena, const char *arch);
bool kg_routes_is_lazy(const struct kg_library_arch *arch);

#endif
