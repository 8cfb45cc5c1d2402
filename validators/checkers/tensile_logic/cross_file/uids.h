/* SolutionUID, which names a solution for good, and so must be unique in the tree. */
#ifndef KG_TENSILE_LOGIC_CROSS_FILE_UIDS_H
#define KG_TENSILE_LOGIC_CROSS_FILE_UIDS_H

#include "validators/checkers/tensile_logic/context.h"

/* Checks each one's form, and fills file->uids for kg_logic_uids_compare to release. */
void kg_logic_uids_check(struct kg_logic_visit *visit);
/* Once every file is done. */
void kg_logic_uids_compare(struct kg_logic_run *run);

#endif
