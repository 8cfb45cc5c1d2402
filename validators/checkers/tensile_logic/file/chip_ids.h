/* Where an architecture has several chips, a file must name known ones and lie in their folder. */
#ifndef KG_TENSILE_LOGIC_FILE_CHIP_IDS_H
#define KG_TENSILE_LOGIC_FILE_CHIP_IDS_H

#include "validators/checkers/tensile_logic/document/tables.h"
#include "validators/checkers/tensile_logic/file/header.h"

/* `folders` are those that the file lies in, outermost first. */
struct kg_logic_fault kg_logic_chip_ids_check(const struct kg_logic_tables *tables,
                                              const struct kg_logic_header *header,
                                              const struct kg_texts *folders,
                                              struct kg_arena *arena);

#endif
