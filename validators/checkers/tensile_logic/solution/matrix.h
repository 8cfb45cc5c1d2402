/* Whether a solution's matrix instruction exists on its GPU, and the keys derived from it agree. */
#ifndef KG_TENSILE_LOGIC_SOLUTION_MATRIX_H
#define KG_TENSILE_LOGIC_SOLUTION_MATRIX_H

#include "validators/checkers/tensile_logic/document/problem.h"
#include "validators/checkers/tensile_logic/solution/solution.h"

/* The first fault only: each step relies on those before it. */
struct kg_logic_fault kg_logic_matrix_check(const struct kg_logic_solution *solution,
                                            const struct kg_logic_problem *problem);

#endif
