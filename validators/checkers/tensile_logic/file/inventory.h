/* Tells the engine what a file holds, so that a comparison can follow renames and see losses. */
#ifndef KG_TENSILE_LOGIC_FILE_INVENTORY_H
#define KG_TENSILE_LOGIC_FILE_INVENTORY_H

#include "validators/checkers/tensile_logic/context.h"

void kg_logic_stock_note(struct kg_logic_visit *visit);

#endif
