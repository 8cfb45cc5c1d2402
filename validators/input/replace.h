/* Gives one of the user's own files a new text. */
#ifndef KG_INPUT_REPLACE_H
#define KG_INPUT_REPLACE_H

#include <time.h>

#include "validators/input/tree.h"

struct kg_replacement {
    const struct kg_buffer *old_text, *new_text;
    struct timespec read_after; /* by CLOCK_REALTIME_COARSE, which stamps files */
};

/* The new text is written beside the file and renamed over it, with its mode and, if that is
 * allowed, its owner. A link stays a link; one that leads out of the tree is refused, and so is a
 * file that no longer holds the old text. KG_NOT_FOUND means that it has the new text already. */
enum kg_result kg_replace_file(const struct kg_tree *tree, const char *name,
                               const struct kg_replacement *replacement, struct kg_error *err);

#endif
