/* What a library can run. The summary gains two objects, each by architecture:
 *   support  {"A/B/D/COMPUTE": [TRANSPOSES]}, the cells that are served
 *   gpus     {"solutions": N, "bytes": N}, and "unjudged" with the cells that cannot be told
 * A comparison gives `changes.gpus`, with each side's figures and the cells gained and lost. */
#ifndef KG_DEVICE_LIBRARY_SUPPORT_SUPPORT_H
#define KG_DEVICE_LIBRARY_SUPPORT_SUPPORT_H

#include "validators/checkers/device_library/model/library.h"
#include "validators/engine/compare/change.h"

/* A cell is judged by a problem with this m, n and k. */
enum { KG_SUPPORT_SIZE = 1024 };

void kg_support_add(struct kg_library *library);
/* Whether an object of cells has this one. */
bool kg_support_has(const json_t *cells, const char *types, const char *transposes);
void kg_support_put(json_t *cells, const char *types, const char *transposes);

/* These serve the members of a checker's row. */
extern const struct kg_rule kg_support_change_rules[];
void kg_support_compare(struct kg_changes *changes, const struct kg_report *before,
                        const struct kg_report *after);
bool kg_support_has_again(const struct kg_report *report, const char *subject);
void kg_support_describe(const struct kg_report *report, struct kg_contents *contents,
                         struct kg_arena *arena);

#endif
