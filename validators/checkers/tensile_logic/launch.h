/* Whether a solution can be launched: its work group, its spread over the chiplets, its own mark.
 */
#ifndef KG_TENSILE_LOGIC_LAUNCH_H
#define KG_TENSILE_LOGIC_LAUNCH_H

#include "validators/checkers/tensile_logic/solution.h"

struct kg_logic_fault kg_logic_launch_work_group(const struct kg_logic_solution *solution);
struct kg_logic_fault kg_logic_launch_valid(const struct kg_logic_solution *solution);

/* The CU count in the outermost folder named like gfx942_80cu; 0 for none. */
int64_t kg_logic_launch_folder_cus(const struct kg_texts *folders);
/* With 0 CUs, anything suits. */
bool kg_logic_launch_xcc_suits(const struct kg_logic_solution *solution, int64_t cus);
struct kg_logic_fault kg_logic_launch_xcc(const struct kg_logic_solution *solution, int64_t cus);

#endif
