/* The rules that compare files. Each keeps a little of every file, and compares at the end. */
#ifndef KG_TENSILE_LOGIC_CROSS_FILE_CROSS_FILE_H
#define KG_TENSILE_LOGIC_CROSS_FILE_CROSS_FILE_H

#include "validators/checkers/tensile_logic/context.h"
#include "validators/checkers/tensile_logic/document/document.h"
#include "validators/checkers/tensile_logic/run.h"

/* siblings.c: the build merges the files of one name and one GPU, so they must list the same
 * devices. */

/* Fills file->sibling, for kg_logic_siblings_check to release. */
void kg_logic_siblings_note(struct kg_logic_file *file, const struct kg_logic_document *document,
                            const struct kg_texts *folders, struct kg_arena *arena);
/* Call it once every file is done. */
void kg_logic_siblings_check(struct kg_logic_run *run);

/* range_pairs.c: the build merges X/Range/NAME with X/Equality/NAME, so both must be for one GPU
 * and problem. */

/* Call it once the files are listed. */
void kg_logic_range_pairs_find(struct kg_logic_run *run);
/* Keeps what is compared of a file that may be one of a pair. */
void kg_logic_range_pairs_note(const struct kg_logic_context *ctx);
/* Call it once every file is done. */
void kg_logic_range_pairs_compare(const struct kg_logic_run *run);

/* uids.c: a SolutionUID is a solution's permanent name, so it must be unique in the tree. */

/* Checks each one's form, and fills file->uids for kg_logic_uids_compare to release. */
void kg_logic_uids_check(struct kg_logic_context *ctx);
/* Call it once every file is done. */
void kg_logic_uids_compare(struct kg_logic_run *run);

/* copies.c: the build reads a stray copy of a file too, and so has its solutions twice. */

/* Fills the file's hashes. */
void kg_logic_copies_note(const struct kg_logic_context *ctx, const struct kg_buffer *text);
/* Call it once every file is done. */
void kg_logic_copies_compare(const struct kg_logic_run *run);

/* bias_types.c: GridBased files serve every size, so a bias type that one lacks has no solution. */

/* Fills file->bias. */
void kg_logic_bias_types_note(const struct kg_logic_context *ctx);
/* Call it once every file is done. */
void kg_logic_bias_types_compare(const struct kg_logic_run *run);

#endif
