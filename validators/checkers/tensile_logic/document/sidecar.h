/* A GridBased file may keep its size table beside it, as compressed CSV. Its own is then null. */
#ifndef KG_TENSILE_LOGIC_DOCUMENT_SIDECAR_H
#define KG_TENSILE_LOGIC_DOCUMENT_SIDECAR_H

#include "validators/checkers/tensile_logic/document/document.h"

/* It follows the whole name of the logic file. */
#define KG_LOGIC_SIDECAR_SUFFIX ".exactlogic.csv.xz"

/* Where the sidecar of a file of the target would be. */
struct kg_tree kg_logic_sidecar_of(const struct kg_tree *target, const char *name,
                                   struct kg_arena *arena);

/* Gives the document the rows of its sidecar, all at the line of its null. KG_NOT_FOUND if it has
 * none. It fails where the build would. */
enum kg_result kg_logic_sidecar_attach(const struct kg_tree *target, const char *name,
                                       struct kg_logic_document *document, struct kg_arena *arena,
                                       struct kg_error *err);

#endif
