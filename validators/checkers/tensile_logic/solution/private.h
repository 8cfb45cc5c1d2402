/* The rules for one solution, which check.c applies in order. */
#ifndef KG_TENSILE_LOGIC_SOLUTION_PRIVATE_H
#define KG_TENSILE_LOGIC_SOLUTION_PRIVATE_H

#include "validators/checkers/tensile_logic/context.h"
#include "validators/checkers/tensile_logic/document/problem.h"
#include "validators/checkers/tensile_logic/solution/solution.h"

/* matrix.c: whether a solution's matrix instruction exists on its GPU, and the keys derived from it
 * agree. */

/* Gives only the first fault, since each test relies on those before it. */
struct kg_logic_fault kg_logic_matrix_check(const struct kg_logic_solution *solution,
                                            const struct kg_logic_problem *problem);

/* launch.c: whether a solution can be launched: its WorkGroup, WorkGroupMappingXCC and Valid. */
struct kg_logic_fault kg_logic_launch_work_group(const struct kg_logic_solution *solution);
struct kg_logic_fault kg_logic_launch_valid(const struct kg_logic_solution *solution);

/* 0 stands for an unknown CU count, which every power of two suits. */
bool kg_logic_launch_xcc_suits(const struct kg_logic_solution *solution, int64_t cus);
/* With an unknown CU count there is no fault, as upstream has it. */
struct kg_logic_fault kg_logic_launch_xcc(const struct kg_logic_solution *solution, int64_t cus);

/* extras.c: the rules for one solution that go beyond upstream's script. Known bugs do not excuse
 * them. */

/* These take a solution as it is written, before its custom kernel is applied. */
void kg_logic_extras_check_isa(struct kg_logic_context *ctx,
                               const struct kg_logic_solution *solution,
                               const struct kg_logic_isa *file_isa);
/* For a file whose folders give no CU count. With none in the header either, give 0. */
void kg_logic_extras_check_xcc(struct kg_logic_context *ctx,
                               const struct kg_logic_solution *solution, int64_t header_cus);

/* These take it with its custom kernel's values. */
void kg_logic_extras_check_mnemonic(struct kg_logic_context *ctx,
                                    const struct kg_logic_solution *solution);
void kg_logic_extras_check_kernel(struct kg_logic_context *ctx,
                                  const struct kg_logic_solution *solution);

#endif
