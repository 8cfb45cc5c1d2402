/* What only the files of this folder use. */
#ifndef KG_TENSILE_LOGIC_PRIVATE_H
#define KG_TENSILE_LOGIC_PRIVATE_H

#include "validators/checkers/tensile_logic/run.h"

/* summary.c: the counts of a run, as JSON and as upstream's closing lines. */

/* The sum over the run's files. */
struct kg_logic_counts kg_logic_summary_count(const struct kg_logic_run *run);
void kg_logic_summary_fill(json_t *summary, const struct kg_logic_counts *counts);
void kg_logic_summary_closing_lines(const struct kg_report *report, struct kg_buffer *out);

/* mend.c: `kernelgate fix`: rewrites the values that logic.value-type reports, and no other byte.
 */

/* The file's text is in scratch->file. What cannot be mended is reported. */
void kg_logic_mend_file(const struct kg_logic_run *run, struct kg_logic_file *file,
                        struct kg_scratch *scratch);

#endif
