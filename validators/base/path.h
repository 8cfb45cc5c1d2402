/* Paths as text; nothing here touches the file system. "." is the empty relative path. */
#ifndef KG_BASE_PATH_H
#define KG_BASE_PATH_H

#include "validators/base/arena.h"

/* Leaves out a side that is "." or empty. */
char *kg_path_join(struct kg_arena *arena, const char *folder, const char *name);
/* The last component; points into path. */
const char *kg_path_name(const char *path);
/* All but the last component. */
char *kg_path_folder(struct kg_arena *arena, const char *path);
/* Drops empty and "." components. */
char *kg_path_normalise(struct kg_arena *arena, const char *path);
/* Also drops ".." components and a leading slash, so that the rest can be placed in any folder. */
char *kg_path_confine(struct kg_arena *arena, const char *path);
bool kg_path_has_component(const char *path, const char *component);
/* Relative, with no ".." component. */
bool kg_path_stays_below(const char *path);
/* What path is called from within folder, or NULL when it lies elsewhere. Both are normalised. */
const char *kg_path_below(const char *folder, const char *path);
/* The same, with a leading ".." for each step out of the folder. Both are relative to one place. */
const char *kg_path_relative(struct kg_arena *arena, const char *folder, const char *path);
/* As kg_path_join, but each leading ".." takes a component off the folder while it has one. */
char *kg_path_follow(struct kg_arena *arena, const char *folder, const char *path);

#endif
