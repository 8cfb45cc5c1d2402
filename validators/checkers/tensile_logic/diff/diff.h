/* What a change does to the sizes, kernels and headers of logic files. It needs the files of both
 * sides, so only `kernelgate diff` has it. */
#ifndef KG_TENSILE_LOGIC_DIFF_DIFF_H
#define KG_TENSILE_LOGIC_DIFF_DIFF_H

#include "validators/checkers/tensile_logic/run.h"
#include "validators/engine/compare/change.h"
#include "validators/engine/model/change_tables.h"

/* Leaves in the report where the run's files are, for kg_logic_diff_compare to read them again. */
void kg_logic_diff_note_files(const struct kg_logic_run *run);

/* For the checker's row, as its `compare` and its `describe_changes`. */
void kg_logic_diff_compare(struct kg_changes *changes, const struct kg_report *before,
                           const struct kg_report *after);
void kg_logic_diff_describe(const json_t *changes, struct kg_change_tables *tables,
                            struct kg_arena *arena);

#endif
