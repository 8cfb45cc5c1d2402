/* Replaces the text of one of the user's own files, and changes nothing else about it. */
#ifndef KG_INPUT_REPLACE_H
#define KG_INPUT_REPLACE_H

#include "validators/input/tree.h"

struct kg_replacement {
    const struct kg_buffer *old_text, *new_text;
};

/* Writes the new text beside the file, gives it the file's owner, group, mode, ACL and extended
 * attributes, syncs it, and renames it over the file. A symbolic link stays a link.
 *
 * It fails, and leaves the file alone, if any of those cannot be kept, or if the file is read-only,
 * has other hard links, lies outside the tree or no longer holds the old text. KG_NOT_FOUND means
 * that the file has the new text already. Any thread may call it. */
enum kg_result kg_replace_text(const struct kg_tree *tree, const char *name,
                               const struct kg_replacement *replacement, struct kg_error *err);

#endif
