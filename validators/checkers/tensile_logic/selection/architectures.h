/* The `architecture` option. */
#ifndef KG_TENSILE_LOGIC_SELECTION_ARCHITECTURES_H
#define KG_TENSILE_LOGIC_SELECTION_ARCHITECTURES_H

#include "validators/checkers/tensile_logic/run.h"

/* The option in its one spelling. */
const char *kg_logic_architectures_normalise(const char *value, struct kg_arena *arena,
                                             struct kg_error *err);
/* The items of that spelling; none for `all`. */
struct kg_texts kg_logic_architectures_split(const char *value, struct kg_arena *arena);

/* False only for a file that is known to be of another architecture. Sets file->selected_as. */
bool kg_logic_architectures_select(const struct kg_logic_run *run, struct kg_logic_file *file,
                                   struct kg_scratch *scratch);
/* Call it once every file is done. Fails for a name that neither a file nor the tables have, and
 * reports one that only the tables have. */
enum kg_result kg_logic_architectures_check(const struct kg_logic_run *run, struct kg_error *err);

#endif
