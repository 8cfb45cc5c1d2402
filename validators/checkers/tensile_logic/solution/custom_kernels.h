/* Hand-written kernels, whose assembly source holds keys that replace their solution's. */
#ifndef KG_TENSILE_LOGIC_SOLUTION_CUSTOM_KERNELS_H
#define KG_TENSILE_LOGIC_SOLUTION_CUSTOM_KERNELS_H

#include "validators/checkers/tensile_logic/document/problem.h"

struct kg_logic_kernel {
    const char *path;              /* of its source, within the folder */
    const char *unresolved;        /* why it has no values, or NULL */
    const struct kg_node **values; /* by slot */
    const struct kg_node *kern_args_version, *loop_args_version; /* the latter may be NULL */
    bool has_problem_type;
    const struct kg_node *features[KG_LOGIC_FEATURES]; /* of that problem type */
};

struct kg_logic_kernels;

/* With a NULL folder, no kernel resolves. NULL on failure. */
struct kg_logic_kernels *kg_logic_kernels_new(const struct kg_tree *folder,
                                              const struct kg_logic_keys *keys,
                                              struct kg_error *err);
void kg_logic_kernels_free(struct kg_logic_kernels *kernels);

/* The name of the custom kernel that a solution's values give, or NULL. */
const char *kg_logic_kernels_name(const struct kg_node *const *values, struct kg_arena *arena);
/* Never NULL. A source is read when first asked for, from any thread. */
const struct kg_logic_kernel *kg_logic_kernels_find(struct kg_logic_kernels *kernels,
                                                    const char *name);

#endif
