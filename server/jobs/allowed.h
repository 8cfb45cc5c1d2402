/* The folders that --allow-path opens to requests. */
#ifndef KG_JOBS_ALLOWED_H
#define KG_JOBS_ALLOWED_H

#include "validators/base/text.h"
#include "validators/input/tree.h"

/* From the flags' values. NULL on failure. */
struct kg_allowed *kg_allowed_new(const struct kg_texts *flags, struct kg_arena *arena,
                                  struct kg_error *err);

/* Finds where an absolute path leads, links included; it need not exist. False unless that is
 * inside an allowed folder, which for a token with a project must be that project's. */
bool kg_allowed_resolve(const struct kg_allowed *allowed, const char *token_project,
                        const char *path, struct kg_arena *arena, struct kg_tree *place);

#endif
