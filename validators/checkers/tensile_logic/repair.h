/* `kernelgate fix`: rewrites the values that logic.value-type reports, and no other byte. */
#ifndef KG_TENSILE_LOGIC_REPAIR_H
#define KG_TENSILE_LOGIC_REPAIR_H

#include "validators/checkers/tensile_logic/run.h"

/* The file's text is in scratch->file. What cannot be mended is reported. */
void kg_logic_repair_file(const struct kg_logic_run *run, struct kg_logic_file *file,
                          struct kg_scratch *scratch);

#endif
