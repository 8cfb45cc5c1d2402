/* Text as lines that end at LF, CRLF or CR. */
#ifndef KG_TENSILE_LOGIC_DOCUMENT_LINES_H
#define KG_TENSILE_LOGIC_DOCUMENT_LINES_H

#include "validators/base/memory.h"

struct kg_logic_span {
    const char *at, *end;
};

/* Moves the first line of *rest, less its ending, to *line. False when nothing is left. */
bool kg_logic_lines_next(struct kg_logic_span *rest, struct kg_logic_span *line);
/* Steps over the prefix if the span starts with it. */
bool kg_logic_lines_take(struct kg_logic_span *span, const char *prefix);
/* Less any of those bytes at either end. */
struct kg_logic_span kg_logic_lines_trim(struct kg_logic_span span, const char *bytes);

/* What Python strips from a line, within ASCII. */
#define KG_LOGIC_SPACES " \t\n\v\f\r\x1c\x1d\x1e\x1f"

#endif
