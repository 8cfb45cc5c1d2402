/* Takes one file through every rule that needs no other file. */
#ifndef KG_TENSILE_LOGIC_FILE_CHECK_H
#define KG_TENSILE_LOGIC_FILE_CHECK_H

#include "validators/checkers/tensile_logic/run.h"

/* The file's text is in scratch->file. */
void kg_logic_file_check(const struct kg_logic_run *run, struct kg_logic_file *file,
                         struct kg_scratch *scratch);

#endif
