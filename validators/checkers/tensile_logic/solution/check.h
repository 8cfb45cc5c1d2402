/* Takes each solution of a hipBLASLt file through its rules, and keeps upstream's counters. */
#ifndef KG_TENSILE_LOGIC_SOLUTION_CHECK_H
#define KG_TENSILE_LOGIC_SOLUTION_CHECK_H

#include "validators/checkers/tensile_logic/context.h"

void kg_logic_solutions_check(struct kg_logic_context *ctx);

#endif
