/* The build merges the files of one name and one GPU, so they must list the same devices. */
#ifndef KG_TENSILE_LOGIC_CROSS_FILE_SIBLINGS_H
#define KG_TENSILE_LOGIC_CROSS_FILE_SIBLINGS_H

#include "validators/checkers/tensile_logic/document/document.h"
#include "validators/checkers/tensile_logic/run.h"

/* Fills file->sibling, for kg_logic_siblings_check to release. */
void kg_logic_siblings_note(struct kg_logic_file *file, const struct kg_logic_document *document,
                            const struct kg_texts *folders, struct kg_arena *arena);
/* Once every file is done. */
void kg_logic_siblings_check(struct kg_logic_run *run);

#endif
