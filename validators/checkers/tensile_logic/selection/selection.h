/* Which files of the target are logic, and which of those are wanted. */
#ifndef KG_TENSILE_LOGIC_SELECTION_SELECTION_H
#define KG_TENSILE_LOGIC_SELECTION_SELECTION_H

#include "validators/checkers/tensile_logic/run.h"
#include "validators/engine/run/search.h"

/* Claims the top if it is, or holds, a logic file. */
void kg_logic_selection_find(struct kg_search *search);

extern const struct kg_streamed_files kg_logic_streamed_files;

/* The file's text is in scratch->file. */
typedef void kg_logic_file_fn(const struct kg_logic_run *run, struct kg_logic_file *file,
                              struct kg_scratch *scratch);

/* Calls fn for each file that is streamed from an archive, and adds it to run->files. */
enum kg_result kg_logic_selection_take_streamed(struct kg_logic_run *run, kg_logic_file_fn *fn,
                                                struct kg_error *err);
/* Adds the other YAML files, and reports the folders that cannot be listed. */
enum kg_result kg_logic_selection_list(struct kg_logic_run *run, struct kg_error *err);
/* Reads each of those that is wanted logic, and calls fn for it on some thread. Fails if there is
 * none. */
enum kg_result kg_logic_selection_for_each(struct kg_logic_run *run, kg_logic_file_fn *fn,
                                           struct kg_error *err);

#endif
