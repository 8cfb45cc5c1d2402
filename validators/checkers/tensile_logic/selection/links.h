/* The logic that lies behind links to folders outside the target. */
#ifndef KG_TENSILE_LOGIC_SELECTION_LINKS_H
#define KG_TENSILE_LOGIC_SELECTION_LINKS_H

#include "validators/checkers/tensile_logic/run.h"

/* A link may lead anywhere, so of the files behind it only those count that are plainly logic. */
bool kg_logic_links_read_file(const struct kg_tree *folder, const char *name);

/* Appends what lies behind the links to other folders. Upstream's script does not look there, and
 * `fix` writes nothing outside its target. */
void kg_logic_links_enter(const struct kg_logic_run *run, struct kg_entries *entries);

#endif
