/* Whether a document has the parts of a logic file. */
#ifndef KG_TENSILE_LOGIC_DOCUMENT_STRUCTURE_H
#define KG_TENSILE_LOGIC_DOCUMENT_STRUCTURE_H

#include "validators/checkers/tensile_logic/document/document.h"
#include "validators/checkers/tensile_logic/rules.h"

/* Checks what upstream's script demands. Without a fault, every solution is a mapping, and they can
 * be checked. */
struct kg_logic_fault kg_logic_structure_check_form(const struct kg_logic_document *document,
                                                    struct kg_arena *arena);
/* Checks what the build also needs; a file that was cut short fails here. *part names what is
 * amiss. */
struct kg_logic_fault kg_logic_structure_check_whole(const struct kg_logic_document *document,
                                                     const struct kg_logic_tables *tables,
                                                     struct kg_arena *arena, const char **part);

#endif
