#ifndef KG_ENGINE_DETECT_H
#define KG_ENGINE_DETECT_H

#include "validators/engine/checker.h"

/* Returns the folder to check, relative to `top`: "." if the checker recognises the top, else
 * with `search` the only folder that it recognises, else ".". A NULL *checker becomes the first
 * that recognises the top, else the first that recognises any folder, provided that it
 * recognises only one; otherwise it stays NULL. */
const char *kg_detect(const struct kg_tree *top, const struct kg_settings *settings, bool search,
                      struct kg_arena *arena, const struct kg_checker **checker);

#endif
