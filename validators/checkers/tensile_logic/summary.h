/* The counts of a run, as JSON and as upstream's closing lines. */
#ifndef KG_TENSILE_LOGIC_SUMMARY_H
#define KG_TENSILE_LOGIC_SUMMARY_H

#include "validators/checkers/tensile_logic/run.h"

/* The sum over the run's files. */
struct kg_logic_counts kg_logic_summary_count(const struct kg_logic_run *run);
void kg_logic_summary_fill(json_t *summary, const struct kg_logic_counts *counts);
void kg_logic_summary_closing_lines(const struct kg_report *report, struct kg_buffer *out);

#endif
