/* Whether a solution can be launched: its work group, its spread over the chiplets, its own mark.
 */
#ifndef KG_TENSILE_LOGIC_SOLUTION_LAUNCH_H
#define KG_TENSILE_LOGIC_SOLUTION_LAUNCH_H

#include "validators/checkers/tensile_logic/solution/solution.h"

struct kg_logic_fault kg_logic_launch_work_group(const struct kg_logic_solution *solution);
struct kg_logic_fault kg_logic_launch_valid(const struct kg_logic_solution *solution);

/* 0 stands for an unknown CU count, which every power of two suits. */
bool kg_logic_launch_xcc_suits(const struct kg_logic_solution *solution, int64_t cus);
/* With an unknown CU count there is no fault, as upstream has it. */
struct kg_logic_fault kg_logic_launch_xcc(const struct kg_logic_solution *solution, int64_t cus);

#endif
