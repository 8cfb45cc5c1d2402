/* The one model of a device library: its folders, what each file holds, and what each master leads
 * the runtime to. A checker adds the folders and files, and calls kg_library_read, which opens each
 * file once. It then applies its own rules, and calls kg_library_prove. All of the model lives in
 * the check's arena. */
#ifndef KG_DEVICE_LIBRARY_MODEL_LIBRARY_H
#define KG_DEVICE_LIBRARY_MODEL_LIBRARY_H

#include "validators/base/map.h"
#include "validators/checkers/device_library/install.h"
#include "validators/checkers/device_library/model/content.h"
#include "validators/checkers/device_library/options.h"
#include "validators/checkers/device_library/rules.h"
#include "validators/engine/run/check.h"

#define KG_CATALOG_PREFIX "TensileLibrary"
#define KG_LAZY_MASTER_PREFIX "TensileLibrary_lazy_"
#define KG_HELPERS_PREFIX "Kernels.so-000-"
#define KG_TRANSFORM_PREFIX "hipblasltTransform"
#define KG_EXTOP_PREFIX "hipblasltExtOpLibrary"
#define KG_SHARED_MAPPING "TensileLiteLibrary_lazy_Mapping"

/* The runtime tries each of these before a code object's extension. The empty one is last here. */
enum { KG_VARIANTS = 3 };
extern const struct kg_library_variant {
    const char *suffix;
    unsigned xnack;
} kg_library_variants[KG_VARIANTS];

/* One catalog as one master loads it for one architecture. A shared shard has several uses. */
struct kg_catalog_use {
    const struct kg_library_arch *arch;
    const char *shard;               /* the stem of its name; NULL for the master's own solutions */
    struct kg_library_file *catalog; /* NULL if it is missing or damaged */
    uint64_t archs; /* only solutions with one of these bits are reached; 0 reaches all */
};

struct kg_catalog_uses {
    struct kg_catalog_use *items;
    size_t count, capacity;
};

struct kg_library_file {
    struct kg_library_folder *folder;
    const char *name, *path;
    /* This is the name without .dat, .dat.zlib or .yaml, or without an xnack variant and .co or
     * .hsaco. It is NULL for any other file. */
    const char *stem;
    enum kg_kind kind;
    bool is_yaml_master;
    struct kg_expectation expected;
    uint64_t bytes; /* 0 unless it was opened */
    bool sound;     /* it was read, and `content` says what it holds */
    struct kg_content content;
    enum kg_damage damage;
    const char *damage_text;
    struct kg_catalog_uses uses; /* of this catalog, sound or not */
    enum kg_severity reported;   /* the gravest finding about it so far */
};

struct kg_library_files {
    struct kg_library_file **items;
    size_t count, capacity;
};

/* One architecture as one master serves it. */
struct kg_library_arch {
    const char *name;
    struct kg_library_folder *folder;
    struct kg_library_file *master;  /* unless it is sound, `uses` is empty */
    struct kg_library_file *mapping; /* NULL unless there is a sound one */
    bool has_mapping_file;
    struct kg_catalog_uses uses;
};

struct kg_library_folder {
    const char *path;
    /* Optional. The runtime looks here for this architecture's master, and for no other. */
    const char *searched_for;
    unsigned xnack; /* the modes that its name allows */
    /* Optional. This is hipBLASLt's rule that all files of a folder are for one architecture. The
     * checker then reports a missing master itself. */
    const char *only_arch;

    bool ignores_zlib;             /* the runtime opens no .dat.zlib */
    enum kg_runtime runtime;       /* that its solutions are for */
    struct kg_library_files files; /* in the order added */
    struct kg_map by_name;
    struct kg_library_files masters;
    KG_VECTOR(struct kg_library_arch *) archs;
    struct kg_map named_by_master, named_by_mapping; /* the stems of shards */
    struct kg_map for_other_gpus; /* the same, of those that `architecture` leaves out */
};

/* Each checker reports these faults under rule ids of its own. */
struct kg_library_rule_ids {
    const struct kg_rule *damage[KG_DAMAGE_COUNT];
    const struct kg_rule *missing_helpers, *missing_shard, *missing_code_object;
};

struct kg_library {
    struct kg_check *check;
    const struct kg_library_rule_ids *rule_ids;
    uint64_t max_decoded;
    struct kg_gpus selected, expected; /* by `architecture`, and by `expect-archs` */
    const struct kg_tree *workload;    /* NULL unless that option is given */
    struct kg_install install;
    bool is_sparse; /* its masters have no dense kernel; set by kg_support_add */
    struct kg_host host;
    struct kg_faults host_refusals; /* the files that are from another release than the host */
    KG_VECTOR(struct kg_library_folder *) folders;
    struct kg_map reported_missing; /* by path, the severity of the gravest finding so far */
};

struct kg_library_folder *kg_library_add_folder(struct kg_library *library, const char *path);
/* Set the folder's `only_arch` first. A file that is named for a GPU that is not selected is left
 * out. */
void kg_library_add_file(struct kg_library *library, struct kg_library_folder *folder,
                         const struct kg_entry *entry);

/* The xnack modes in which `architecture` selects this architecture; 0 if it does not. */
unsigned kg_library_selected_modes(const struct kg_library *library, const char *arch);
/* Whether a file or folder of this name may be for a selected GPU. */
bool kg_library_selects_name(const struct kg_library *library, const char *name);
/* These are the selected GPUs, and the expected ones among them. The library must serve each. */
struct kg_gpus kg_library_demands(const struct kg_library *library);

/* The one runtime that loads the folder. Where no solution tells, its path does. */
enum kg_runtime kg_library_runtime(const struct kg_library *library,
                                   const struct kg_library_folder *folder);

/* The file named stem + suffix, or NULL. */
struct kg_library_file *kg_library_find(const struct kg_library_folder *folder, const char *stem,
                                        const char *suffix);
/* The file that stands for stem.dat, sound or not, or NULL. As in the runtime, .dat.zlib comes
 * first unless it is damaged or ignored. */
struct kg_library_file *kg_library_find_dat(const struct kg_library_folder *folder,
                                            const char *stem);
/* Whether this is a sound master or shard that no other form of the same file stands in for. */
bool kg_library_is_catalog(const struct kg_library_folder *folder,
                           const struct kg_library_file *file);
const char *kg_library_path(const struct kg_library *library,
                            const struct kg_library_folder *folder, const char *stem,
                            const char *suffix);
/* The name without that suffix, or NULL if it does not end so. */
const char *kg_library_stem(struct kg_arena *arena, const char *name, const char *suffix);
/* A fallback shard holds source kernels, and may serve every architecture. */
bool kg_library_is_fallback(const char *shard);

/* These are the sorted architectures that have a master, and the solutions in all sound catalogs.
 */
struct kg_texts kg_library_arch_names(const struct kg_library *library);
uint64_t kg_library_count_solutions(const struct kg_library *library);

/* One damaged file gives one finding: this reports nothing if the file has one that is as grave.
 * `count` says how many places the finding stands for. */
KG_PRINTF(5)
void kg_library_report(struct kg_library *library, struct kg_library_file *file,
                       const struct kg_rule *rule, size_t count, const char *format, ...);
/* The same with the places, so that a comparison can tell a new one among them. */
KG_PRINTF(5)
void kg_library_report_faults(struct kg_library *library, struct kg_library_file *file,
                              const struct kg_rule *rule, const struct kg_faults *faults,
                              const char *format, ...);
/* The same for a file that is absent, which several masters may call for. */
KG_PRINTF(5)
void kg_library_report_missing(struct kg_library *library, const char *path,
                               const struct kg_rule *rule, size_t count, const char *format, ...);
/* The architectures that a file is for, for a message. */
const char *kg_library_gpus_of(const struct kg_library *library,
                               const struct kg_library_file *file);
/* Ends a message about a file that the runtime cannot load, with what then happens and where. */
const char *kg_library_without(const struct kg_library *library,
                               const struct kg_library_file *file);
/* Starts a message that describes only the first of several places. It is "" for one. */
const char *kg_library_first_of(const struct kg_library *library, size_t count);
/* Says that a library.* rule could not be applied at or below the path. */
void kg_library_skip(struct kg_library *library, enum kg_library_rule rule, const char *path);

#endif
