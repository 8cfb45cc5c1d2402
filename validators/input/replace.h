/* Gives the user's own files new texts. */
#ifndef KG_INPUT_REPLACE_H
#define KG_INPUT_REPLACE_H

#include "validators/input/tree.h"

struct kg_replacer;

/* Make it before any of the old texts is read. Any thread may use it. */
struct kg_replacer *kg_replacer_new(const struct kg_tree *tree);
void kg_replacer_free(struct kg_replacer *replacer);

struct kg_replacement {
    const struct kg_buffer *old_text, *new_text;
};

/* The new text is written beside the file and renamed over it, with its mode and, if that is
 * allowed, its owner. A link stays a link; one that leads out of the tree is refused, and so is a
 * file that no longer holds the old text. KG_NOT_FOUND means that it has the new text already. */
enum kg_result kg_replacer_replace(struct kg_replacer *replacer, const char *name,
                                   const struct kg_replacement *replacement, struct kg_error *err);

#endif
