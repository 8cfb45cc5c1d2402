/* The one model of a device library: its folders, what each file holds, and what each master leads
 * the runtime to. A checker adds the folders and files, and calls kg_library_read, which opens each
 * file once. It then applies its own rules, and calls kg_library_prove. All of the model lives in
 * the check's arena. */
#ifndef KG_DEVICE_LIBRARY_MODEL_LIBRARY_H
#define KG_DEVICE_LIBRARY_MODEL_LIBRARY_H

#include "validators/base/map.h"
#include "validators/checkers/device_library/model/content.h"
#include "validators/checkers/device_library/rules.h"
#include "validators/engine/run/check.h"

#define KG_CATALOG_PREFIX "TensileLibrary"
#define KG_LAZY_MASTER_PREFIX "TensileLibrary_lazy_"
#define KG_HELPERS_PREFIX "Kernels.so-000-"
#define KG_TRANSFORM_PREFIX "hipblasltTransform"
#define KG_EXTOP_PREFIX "hipblasltExtOpLibrary"
#define KG_SHARED_MAPPING "TensileLiteLibrary_lazy_Mapping"

/* A master's way to one catalog's solutions, on one architecture. */
struct kg_library_route {
    const struct kg_library_arch *arch;
    const char *shard;               /* the stem of its name; NULL for the master's own solutions */
    struct kg_library_file *catalog; /* NULL if it is missing or damaged */
    uint64_t archs; /* only solutions with one of these bits are reached; 0 reaches all */
};

struct kg_library_routes {
    struct kg_library_route *items;
    size_t count, capacity;
};

struct kg_library_file {
    const char *name, *path;
    /* This is the name without .dat, .dat.zlib or .yaml, or without an xnack variant and .co or
     * .hsaco. It is NULL for any other file. */
    const char *stem;
    enum kg_kind kind;
    bool is_yaml_master;
    struct kg_expectation expected;
    bool good; /* it was read, and `content` says what it holds */
    struct kg_content content;
    struct kg_library_routes routes; /* those that lead to this catalog */
    enum kg_severity reported;       /* the gravest finding about it so far */
};

struct kg_library_files {
    struct kg_library_file **items;
    size_t count, capacity;
};

/* One architecture as one master serves it. */
struct kg_library_arch {
    const char *name;
    struct kg_library_folder *folder;
    struct kg_library_file *master;  /* it leads nowhere unless it is good */
    struct kg_library_file *mapping; /* NULL unless there is a good one */
    bool has_mapping_file;
    struct kg_library_routes routes;
};

struct kg_library_folder {
    const char *path;
    /* Optional. The runtime looks here, and no further, for this architecture's master. */
    const char *searched_for;
    /* Optional. This is hipBLASLt's rule that all files of a folder are for one architecture. The
     * checker then reports a missing master itself. Catalogs may use the alias instead. */
    const char *only_arch, *arch_alias;

    struct kg_library_files files; /* in the order added */
    struct kg_map by_name;
    struct kg_library_files masters;
    KG_VECTOR(struct kg_library_arch *) archs;
    struct kg_map named_by_master, named_by_mapping; /* the stems of shards */
};

/* These faults were reported before the library.* rules existed, so each checker has its own ids.
 */
struct kg_library_naming {
    const struct kg_rule *faults[KG_FAULT_COUNT];
    const struct kg_rule *missing_helpers, *missing_shard, *missing_code_object;
};

struct kg_library {
    struct kg_check *check;
    const struct kg_library_naming *naming;
    uint64_t max_decoded;
    KG_VECTOR(struct kg_library_folder *) folders;
    struct kg_map reported_missing; /* by path, the severity of the gravest finding so far */
};

struct kg_library_folder *kg_library_add_folder(struct kg_library *library, const char *path);
/* Set the folder's `only_arch` first. */
void kg_library_add_file(struct kg_library *library, struct kg_library_folder *folder,
                         const struct kg_entry *entry);
/* Reads the files in parallel and follows the masters. It reports what is damaged or missing. With
 * every extra rule off it opens nothing, and knows the architectures by file names alone. */
void kg_library_read(struct kg_library *library);
/* Applies the library.* rules. */
void kg_library_prove(struct kg_library *library);

/* The file named stem + suffix, or NULL. */
struct kg_library_file *kg_library_find(const struct kg_library_folder *folder, const char *stem,
                                        const char *suffix);
/* The file that stands for stem.dat, good or not, or NULL. As in the runtime, .dat.zlib comes first
 * unless it is damaged. */
struct kg_library_file *kg_library_find_dat(const struct kg_library_folder *folder,
                                            const char *stem);
/* Whether this is a good master or shard that no other form of the same file stands in for. */
bool kg_library_is_catalog(const struct kg_library_folder *folder,
                           const struct kg_library_file *file);
const char *kg_library_path(const struct kg_library *library,
                            const struct kg_library_folder *folder, const char *stem,
                            const char *suffix);
/* The name without that suffix, or NULL if it does not end so. */
const char *kg_library_stem(struct kg_arena *arena, const char *name, const char *suffix);
/* A fallback shard holds source kernels, and may serve every architecture. */
bool kg_library_is_fallback(const char *shard);

/* These are the sorted architectures that have a master, and the solutions in all good catalogs. */
struct kg_texts kg_library_arch_names(const struct kg_library *library);
uint64_t kg_library_count_solutions(const struct kg_library *library);

/* Reads the name from the catalog again, since only its hash is kept. */
const char *kg_library_kernel_name(const struct kg_library *library,
                                   const struct kg_library_file *catalog,
                                   const struct kg_solution *solution);

/* One damaged file gives one finding: this reports nothing if the file has one that is as grave.
 * `count` says how many places the finding stands for. */
KG_PRINTF(5)
void kg_library_report(struct kg_library *library, struct kg_library_file *file,
                       const struct kg_rule *rule, size_t count, const char *format, ...);
/* The same for a file that is absent, which several masters may call for. */
KG_PRINTF(5)
void kg_library_report_missing(struct kg_library *library, const char *path,
                               const struct kg_rule *rule, size_t count, const char *format, ...);
/* Says that a library.* rule could not be applied at or below the path. */
void kg_library_skip(struct kg_library *library, enum kg_library_rule rule, const char *path);

#endif
