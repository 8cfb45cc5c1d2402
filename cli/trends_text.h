/* What `kernelgate trends` prints for a terminal. */
#ifndef KG_CLI_TRENDS_TEXT_H
#define KG_CLI_TRENDS_TEXT_H

#include <jansson.h>

#include "validators/base/buffer.h"

/* `answer` is what the json format prints: `series`, `alerts` and `pending`. */
void kg_trends_text_write(json_t *answer, struct kg_buffer *out, struct kg_arena *arena);

#endif
