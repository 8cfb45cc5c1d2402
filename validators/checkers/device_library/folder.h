/* A folder of library files: what is in it by name, and what reading its files showed. */
#ifndef KG_DEVICE_LIBRARY_FOLDER_H
#define KG_DEVICE_LIBRARY_FOLDER_H

#include "validators/base/map.h"
#include "validators/checkers/device_library/content.h"
#include "validators/engine/check.h"

struct kg_library_file {
    const char *name, *path;
    struct kg_expectation expected;
    bool good; /* it was read and has no fault */
    /* Lists are kept for a master and a Mapping; of the rest, only counts. */
    struct kg_content content;
    struct kg_arena arena;
};

struct kg_library_files {
    struct kg_library_file **items;
    size_t count, capacity;
};

struct kg_library_folder {
    const char *path;
    struct kg_library_files files; /* in the order added */
    struct kg_map by_name;
};

struct kg_library_file *kg_library_add(struct kg_library_folder *folder, struct kg_arena *arena,
                                       const char *name);
/* The file named stem + suffix, or NULL. */
struct kg_library_file *kg_library_find(const struct kg_library_folder *folder, const char *stem,
                                        const char *suffix);
/* Whether there is stem + extension, with or without an xnack variant between the two. */
bool kg_library_has_variant(const struct kg_library_folder *folder, const char *stem,
                            const char *extension);
/* The name without that suffix, or NULL if it does not end so. */
const char *kg_library_stem(struct kg_arena *arena, const char *name, const char *suffix);
const char *kg_library_without_variant(struct kg_arena *arena, const char *stem);

/* Reports that the runtime's helper kernels for this architecture are absent, if they are. */
void kg_library_require_helpers(struct kg_check *check, const struct kg_library_folder *folder,
                                const char *arch, const struct kg_rule *rule);

struct kg_library_reader {
    struct kg_check *check;
    struct kg_library_files files;
    uint64_t max_decoded;
    const struct kg_rule *rules[KG_FAULT_COUNT];
    /* Optional. Called on a reading thread for each good file, while all its lists exist. */
    void (*inspect)(void *context, struct kg_library_file *file, struct kg_arena *scratch);
    void *context;
};

/* Reads the files in parallel and reports their faults. */
void kg_library_read(struct kg_library_reader *reader);

#endif
