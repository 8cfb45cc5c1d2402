/* The table from problem sizes to solutions, as the build reads it. */
#ifndef KG_TENSILE_LOGIC_FILE_SIZE_TABLE_H
#define KG_TENSILE_LOGIC_FILE_SIZE_TABLE_H

#include "validators/checkers/tensile_logic/context.h"

void kg_logic_size_table_check(struct kg_logic_visit *visit);

#endif
