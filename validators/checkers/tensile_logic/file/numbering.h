/* The solutions' SolutionIndex, which the build replaces by their position. */
#ifndef KG_TENSILE_LOGIC_FILE_NUMBERING_H
#define KG_TENSILE_LOGIC_FILE_NUMBERING_H

#include "validators/checkers/tensile_logic/context.h"

void kg_logic_numbering_check(struct kg_logic_visit *visit);

#endif
