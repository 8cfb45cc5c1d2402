/* What the files of one run share, and what each of them leaves for the summary. */
#ifndef KG_TENSILE_LOGIC_RUN_H
#define KG_TENSILE_LOGIC_RUN_H

#include "validators/checkers/tensile_logic/custom_kernels.h"
#include "validators/checkers/tensile_logic/known_bugs.h"
#include "validators/engine/check.h"

struct kg_logic_counts {
    size_t files, experimental_skips, chip_id_failures;
    size_t total, keep, known_bug_skips, stale_known_bugs;
    size_t places[KG_LOGIC_RULE_COUNT]; /* of the rules that report once per file */
};

/* What files are compared by. The group is bytes from malloc, and the devices text from malloc. */
struct kg_logic_sibling {
    struct kg_buffer group, devices;
    uint32_t line;
};

/* One thread fills it. */
struct kg_logic_file {
    const char *path; /* in findings */
    const char *name; /* within the target: "." for a file target */
    struct kg_logic_counts counts;
    struct kg_logic_sibling sibling; /* empty unless the solutions were reached */
};

struct kg_logic_run {
    struct kg_check *check;
    const struct kg_logic_tables *tables;
    struct kg_logic_kernels *kernels;
    struct kg_logic_known_bugs known_bugs;
    struct kg_texts architectures; /* empty for all */
    bool only_custom;
    KG_VECTOR(struct kg_logic_file) files; /* in byte order */
};

#endif
