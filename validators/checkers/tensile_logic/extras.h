/* The rules that go beyond upstream's script. Each stands for a fault that has reached its users.
 */
#ifndef KG_TENSILE_LOGIC_EXTRAS_H
#define KG_TENSILE_LOGIC_EXTRAS_H

#include "validators/checkers/tensile_logic/document.h"
#include "validators/checkers/tensile_logic/tally.h"

/* For one file; it lives in the arena. */
struct kg_logic_extras *kg_logic_extras_begin(const struct kg_logic_tables *tables,
                                              const struct kg_logic_document *document,
                                              int64_t folder_cus, struct kg_logic_tally *tally,
                                              struct kg_arena *arena);
/* For each solution in turn, before its custom kernel is applied. */
void kg_logic_extras_add(struct kg_logic_extras *extras, const struct kg_logic_solution *solution);
/* The rules that need every solution's index. */
void kg_logic_extras_end(struct kg_logic_extras *extras);

#endif
