/* The build merges X/Range/NAME with X/Equality/NAME, so both must be for one GPU and problem. */
#ifndef KG_TENSILE_LOGIC_CROSS_FILE_RANGE_PAIRS_H
#define KG_TENSILE_LOGIC_CROSS_FILE_RANGE_PAIRS_H

#include "validators/checkers/tensile_logic/context.h"

/* Once the files are listed. */
void kg_logic_range_pairs_find(struct kg_logic_run *run);
/* Keeps what is compared of a file that may be one of a pair. */
void kg_logic_range_pairs_note(const struct kg_logic_visit *visit);
/* Once every file is done. */
void kg_logic_range_pairs_compare(const struct kg_logic_run *run);

#endif
