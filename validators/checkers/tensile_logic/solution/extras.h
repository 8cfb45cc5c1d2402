/* The rules for one solution that go beyond upstream's script. They look at known bugs too. */
#ifndef KG_TENSILE_LOGIC_SOLUTION_EXTRAS_H
#define KG_TENSILE_LOGIC_SOLUTION_EXTRAS_H

#include "validators/checkers/tensile_logic/context.h"

/* These take a solution as it is written, before its custom kernel is applied. */
void kg_logic_extras_check_isa(struct kg_logic_visit *visit,
                               const struct kg_logic_solution *solution,
                               const struct kg_logic_isa *file_isa);
/* For a file whose folders give no CU count. With none in the header either, give 0. */
void kg_logic_extras_check_xcc(struct kg_logic_visit *visit,
                               const struct kg_logic_solution *solution, int64_t header_cus);

/* These take it with its custom kernel's values. */
void kg_logic_extras_check_mnemonic(struct kg_logic_visit *visit,
                                    const struct kg_logic_solution *solution);
void kg_logic_extras_check_kernel(struct kg_logic_visit *visit,
                                  const struct kg_logic_solution *solution);

#endif
