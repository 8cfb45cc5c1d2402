/* The parts of hipblaslt-layout. */
#ifndef KG_DEVICE_LIBRARY_LAYOUT_PRIVATE_H
#define KG_DEVICE_LIBRARY_LAYOUT_PRIVATE_H

#include "validators/checkers/device_library/layout/rules.h"
#include "validators/checkers/device_library/model/library.h"

/* This is one architecture's folder. */
struct kg_arch_dir {
    const char *name;
    const char *arch;           /* as file names spell it; the name, except for a stepping */
    bool is_overlay;            /* it holds only what differs from the base architecture's folder */
    const char *other_stepping; /* a stepping whose file names would pass for this one's, or NULL */
    struct kg_library_folder *folder;
};

struct kg_arch_dirs {
    struct kg_arch_dir *items;
    size_t count, capacity;
};

/* Its `arch` is NULL if a folder of that name is no architecture's. */
struct kg_arch_dir kg_layout_name_dir(const char *name, bool allow_steppings);
/* Adds the folder at `path` to the library, and checks the names in it. */
void kg_layout_check_names(struct kg_library *library, struct kg_arch_dir *dir, const char *path);
/* This applies to any gfx* folder, whatever its name. */
void kg_layout_check_custom_kernels(struct kg_check *check, const char *path);
/* Reports an entry that is a folder or a dangling link, where only files count. */
void kg_layout_check_ignored(struct kg_check *check, const char *folder,
                             const struct kg_entry *entry);

extern const struct kg_library_rule_ids kg_layout_rule_ids;

/* This needs a library that has been read. */
void kg_layout_check_contents(struct kg_library *library, const struct kg_library_folder *folder);

#endif
