/* What the names of a logic tree's folders mean. Lists of folders have the outermost first. */
#ifndef KG_TENSILE_LOGIC_SELECTION_FOLDERS_H
#define KG_TENSILE_LOGIC_SELECTION_FOLDERS_H

#include "validators/input/tree.h"

#define KG_LOGIC_OVERLAY_NAME "gfx1250v0"

/* The folders that a path lies in, after those of `outer`, which may be NULL. */
struct kg_texts kg_logic_folders_of(const struct kg_texts *outer, const char *path,
                                    struct kg_arena *arena);

/* The folders around a target, and a folder target itself, for as far out as they are named like
 * those of a logic tree. A checkout's or a CI job's folder further out means nothing. */
struct kg_texts kg_logic_folders_around(const struct kg_tree *target, struct kg_arena *arena);
/* The path of the outermost of those, or the target's own. */
const char *kg_logic_folders_outermost(const struct kg_tree *target, struct kg_arena *arena);
/* Whether one of the folders is named like those of a logic tree. */
bool kg_logic_folders_are_of_logic(const struct kg_texts *folders);

/* The length of the architecture that a name like gfx942_80cu or gfx1250v0 starts with, or 0. */
size_t kg_logic_folders_architecture_length(const char *name);
/* The innermost folder that is named for an architecture, or NULL. */
const char *kg_logic_folders_architecture(const struct kg_texts *folders);
/* The outermost folder that is named for a library type, or NULL. */
const char *kg_logic_folders_library_type(const struct kg_texts *folders);
/* The CU count in the outermost folder named like gfx942_80cu; 0 for none. */
int64_t kg_logic_folders_cus(const struct kg_texts *folders);
/* Whether one of them is the gfx1250v0 overlay. */
bool kg_logic_folders_in_overlay(const struct kg_texts *folders);

#endif
