/* The rules for a whole file, which check.c applies in order. */
#ifndef KG_TENSILE_LOGIC_FILE_PRIVATE_H
#define KG_TENSILE_LOGIC_FILE_PRIVATE_H

#include "validators/base/text.h"
#include "validators/checkers/tensile_logic/context.h"
#include "validators/checkers/tensile_logic/document/tables.h"
#include "validators/checkers/tensile_logic/rules.h"

/* header.c: the build reads the architecture and the devices of a file as lines of text, so valid
 * YAML can fail here. */
struct kg_logic_header {
    const char *architecture;
    struct kg_texts chip_ids; /* in lower case */
    uint32_t devices_line;
};

struct kg_logic_fault kg_logic_header_read(const struct kg_buffer *text, struct kg_arena *arena,
                                           struct kg_logic_header *header);

/* chip_ids.c: where an architecture has several chips, a file must name known ones and lie in their
 * folder. */

/* `folders` are those that the file lies in, outermost first. */
struct kg_logic_fault kg_logic_chip_ids_check(const struct kg_logic_tables *tables,
                                              const struct kg_logic_header *header,
                                              const struct kg_texts *folders,
                                              struct kg_arena *arena);

/* placement.c: whether a file's header agrees with itself and with the folders that the file lies
 * in. */
void kg_logic_placement_check(struct kg_logic_context *ctx);

/* size_table.c: the table from problem sizes to solutions, as the build reads it. */
void kg_logic_size_table_check(struct kg_logic_context *ctx);

/* numbering.c: the solutions' SolutionIndex, which the build replaces by their position. */
void kg_logic_numbering_check(struct kg_logic_context *ctx);

/* inventory.c: adds a file to the inventory, so that a comparison can follow renames and see
 * losses. */
void kg_logic_inventory_add(struct kg_logic_context *ctx, const char *text);

#endif
