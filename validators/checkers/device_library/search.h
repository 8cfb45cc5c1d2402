/* Finds the device libraries in a tree, for the `find` of both checkers. */
#ifndef KG_DEVICE_LIBRARY_SEARCH_H
#define KG_DEVICE_LIBRARY_SEARCH_H

#include "validators/engine/run/search.h"

#define KG_INDEX_CSV "TensileMasterSolutionIndex.csv"
#define KG_INSTALLED_DIR "lib/hipblaslt/library"
#define KG_BUILT_DIR "library"

struct kg_found_library {
    const char *path; /* of the library folder, above those of its architectures */
    bool has_hipblaslt_layout;
};

struct kg_found_libraries {
    struct kg_found_library *items;
    size_t count, capacity;
};

/* Gives each library once, however many links lead to it. */
struct kg_found_libraries kg_library_search(const struct kg_search *search);

/* Whether it is a folder whose name starts with gfx. */
bool kg_library_is_gfx_dir(const struct kg_entry *entry);
/* Whether it is named as the runtime would name an architecture's folder. */
bool kg_library_is_arch_dir(const struct kg_entry *entry);
/* Whether only a library has a file of this name. */
bool kg_library_is_own_file(const char *name);
/* Whether rocBLAS or hipSPARSELt installs its library in this folder. */
bool kg_library_is_not_hipblaslt(const struct kg_tree *library, struct kg_arena *arena);

#endif
