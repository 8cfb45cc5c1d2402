/* A cursor says where a page of a list starts: two integers, with a dot between them. */
#ifndef KG_HTTP_CURSOR_H
#define KG_HTTP_CURSOR_H

#include "validators/base/text.h"

const char *kg_cursor_format(struct kg_arena *arena, int64_t first, int64_t second);
bool kg_cursor_parse(const char *text, struct kg_arena *arena, int64_t cursor[2]);
/* For a parameter's row. */
const char *kg_cursor_normalise(const char *text, struct kg_arena *arena, struct kg_error *err);

#endif
