/* Whether a file's header agrees with itself and with the folders that the file lies in. */
#ifndef KG_TENSILE_LOGIC_FILE_PLACEMENT_H
#define KG_TENSILE_LOGIC_FILE_PLACEMENT_H

#include "validators/checkers/tensile_logic/context.h"

void kg_logic_placement_check(struct kg_logic_visit *visit);
/* Once the files are listed: the overlay must hold some, and exist if it is required. */
void kg_logic_placement_check_overlay(const struct kg_logic_run *run);

#endif
