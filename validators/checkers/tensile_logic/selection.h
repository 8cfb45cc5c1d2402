/* Which files of the target are checked. */
#ifndef KG_TENSILE_LOGIC_SELECTION_H
#define KG_TENSILE_LOGIC_SELECTION_H

#include "validators/checkers/tensile_logic/run.h"
#include "validators/engine/search.h"

/* Whether the target is, or holds, a logic file. */
void kg_logic_selection_find(struct kg_search *search);

/* Fills run->files with every .yaml file, and reports the folders that cannot be listed. */
enum kg_result kg_logic_selection_list(struct kg_logic_run *run, struct kg_error *err);

/* The `architecture` option in its one spelling, and the names that it selects. */
const char *kg_logic_selection_normalise(const char *value, struct kg_arena *arena,
                                         struct kg_error *err);
struct kg_texts kg_logic_selection_architectures(const char *value, struct kg_arena *arena);

/* False only for a file that is known to be of another architecture. */
bool kg_logic_selection_wants(const struct kg_logic_run *run, const struct kg_logic_file *file,
                              struct kg_scratch *scratch);

/* The folders that a path lies in, outermost first. */
struct kg_texts kg_logic_selection_folders(const char *path, struct kg_arena *arena);
/* Whether the path is, or lies in, a folder that upstream leaves out of the build. */
bool kg_logic_selection_is_experimental(const char *path);

#endif
