/* Findings as people read them: by rule, and by how much they matter. */
#ifndef KG_REPORT_GROUPS_H
#define KG_REPORT_GROUPS_H

#include "validators/engine/model/report.h"

/* Findings that share rule, severity, and whether they are new or waived; in report order. */
struct kg_group {
    const struct kg_finding **findings;
    size_t count;
    const struct kg_rule *rule; /* NULL if this build does not know it */
    bool is_beside_diff;        /* known warnings, which would bury what a diff's tables say */
};

struct kg_groups {
    struct kg_group *items;
    size_t count, capacity;
};

/* New before known before waived; within each, errors before warnings. */
struct kg_groups kg_groups_of(const struct kg_findings *findings, struct kg_arena *arena);
/* A log is read from its end, so here what matters most comes last. */
struct kg_groups kg_groups_for_log(const struct kg_findings *findings, struct kg_arena *arena);

/* Findings whose messages differ only in their subjects and numbers. */
struct kg_fold {
    const struct kg_finding *first;
    size_t count, files;
    const char *last_path;
};

struct kg_folds {
    struct kg_fold **items;
    size_t count, capacity;
};

/* In the order of their first findings. */
struct kg_folds kg_group_fold(const struct kg_group *group, struct kg_arena *arena);

/* For the warnings of a routine rule in a comparison, and for those beside a diff, the one line
 * that stands for them all. For any other group, NULL. */
const char *kg_group_in_one_line(const struct kg_report *report, const struct kg_group *group,
                                 struct kg_arena *arena);

#endif
