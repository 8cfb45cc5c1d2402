/* What the files of one run share, and what each of them leaves for the rules across files. */
#ifndef KG_TENSILE_LOGIC_RUN_H
#define KG_TENSILE_LOGIC_RUN_H

#include "validators/checkers/tensile_logic/selection/recognition.h"
#include "validators/checkers/tensile_logic/solution/custom_kernels.h"
#include "validators/checkers/tensile_logic/solution/known_bugs.h"
#include "validators/engine/run/check.h"

struct kg_logic_counts {
    size_t files, rocblas_files, experimental_skips, other_yaml, chip_id_failures;
    size_t total, keep, known_bug_skips, stale_known_bugs;
    size_t places[KG_LOGIC_RULE_COUNT]; /* of the rules that report once per file */
};

/* What files are compared by. The group is bytes from malloc, and the devices text from malloc. */
struct kg_logic_sibling {
    struct kg_buffer group, devices;
    uint32_t line;
};

/* The bias types of a GridBased file; see bias_types.c. */
struct kg_logic_bias {
    struct kg_buffer problem; /* bytes from malloc; empty if the file lists none */
    uint64_t types, output;
    uint32_t line;
};

/* One file of the target. Only the thread that checks it writes here. */
struct kg_logic_file {
    const char *path;        /* in findings */
    const char *name;        /* within the target: "." for a file target */
    bool is_misnamed;        /* its suffix is .yml, or in another letter case */
    enum kg_logic_look look; /* under `auto`; a named checker takes every file for logic */
    const char *selected_as; /* the item of run->architectures that it is for, or NULL */
    bool is_streamed; /* from an archive that was being unpacked; the tree has no text for it */
    bool was_read;    /* to the end, and its solutions were looked at */
    struct kg_logic_counts counts;

    struct kg_logic_sibling sibling; /* empty unless upstream would compare the file */
    struct kg_buffer uids;           /* see uids.c */
    bool is_of_range_pair;
    struct kg_buffer range_facts; /* see range_pairs.c */
    struct kg_logic_bias bias;
    /* Hashes of its start and of all of it. The second may be 0, unless the job is for a diff. */
    uint64_t start, content;
};

struct kg_logic_run {
    struct kg_check *check;
    struct kg_fix *fix; /* NULL unless the run is to mend the files */
    const struct kg_logic_tables *tables;
    struct kg_logic_kernels *kernels;
    struct kg_logic_known_bugs known_bugs;
    struct kg_texts architectures; /* empty for all */
    const char *filter;            /* NULL for every file */
    bool only_custom, requires_overlay;
    /* Upstream's verdict is wanted, so nothing may pass that its script would reject. */
    bool as_upstream;

    struct kg_texts outer_folders; /* those around the target that place its files */
    const char *overlay;           /* the target's gfx1250v0 folder, or NULL */
    bool overlay_has_files;
    KG_VECTOR(struct kg_logic_file) files; /* in byte order, once they are listed */
};

#endif
