/* The folders that --allow-path opens to requests. */
#ifndef KG_JOBS_ALLOWED_H
#define KG_JOBS_ALLOWED_H

#include "server/config.h"
#include "validators/input/tree.h"

/* From the flags' values. NULL on failure. */
struct kg_allowed *kg_allowed_new(const struct kg_texts *flags, struct kg_arena *arena,
                                  struct kg_error *err);

/* Finds where an absolute path leads, links included; it need not exist. False unless that is
 * inside an allowed folder, which for a token with a project must be that project's. */
bool kg_allowed_resolve(const struct kg_allowed *allowed, const char *token_project,
                        const char *path, struct kg_arena *arena, struct kg_tree *place);

/* The daemon's own folders and files that lie inside a boundary: no run may read them, whatever
 * --allow-path says. For kg_tree's `excluded`; NULL if there are none. */
const struct kg_texts *kg_allowed_exclusions(const struct kg_config *config, const char *boundary,
                                             struct kg_arena *arena);
/* Whether a place is excluded, or holds an excluded folder. A worker that may list a folder may
 * list all below it. */
bool kg_allowed_meets_exclusion(const struct kg_tree *place, struct kg_arena *arena);

#endif
