/* One solution as the rules see it: its own keys over the defaults, and a custom kernel's over
 * both. */
#ifndef KG_TENSILE_LOGIC_SOLUTION_SOLUTION_H
#define KG_TENSILE_LOGIC_SOLUTION_SOLUTION_H

#include "validators/checkers/tensile_logic/rules.h"
#include "validators/checkers/tensile_logic/solution/custom_kernels.h"

struct kg_logic_solution {
    const struct kg_logic_tables *tables;
    struct kg_arena *arena;               /* for messages */
    const struct kg_node **values;        /* by slot; NULL for an absent key */
    const struct kg_logic_kernel *kernel; /* whose keys are among the values, or NULL */
    size_t position;
    uint32_t line;
};

/* SolutionIndex, else its position. */
int64_t kg_logic_solution_index(const struct kg_logic_solution *solution);
/* SolutionNameMin, else its index. */
const char *kg_logic_solution_subject(const struct kg_logic_solution *solution);

/* "WorkGroup is [1, 2] (line 40)" */
const char *kg_logic_solution_quote(const struct kg_logic_solution *solution, size_t slot);
/* A fault whose message quotes a key, and says what was expected of it. */
KG_PRINTF(4)
struct kg_logic_fault kg_logic_solution_fault(const struct kg_logic_solution *solution,
                                              enum kg_logic_rule rule, size_t slot,
                                              const char *expected, ...);

#endif
