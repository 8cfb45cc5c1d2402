#include "validators/checkers/tensile_logic/document/lines.h"

#include <string.h>

bool kg_logic_lines_next(struct kg_logic_span *rest, struct kg_logic_span *line)
{
    *line = (struct kg_logic_span){ rest->at, rest->at };
    if (rest->at == rest->end)
        return false;
    while (line->end < rest->end && *line->end != '\n' && *line->end != '\r')
        line->end++;
    rest->at = line->end;
    kg_logic_lines_take(rest, "\r");
    kg_logic_lines_take(rest, "\n");
    return true;
}

bool kg_logic_lines_take(struct kg_logic_span *span, const char *prefix)
{
    size_t length = strlen(prefix);

    if ((size_t)(span->end - span->at) < length || memcmp(span->at, prefix, length) != 0)
        return false;
    span->at += length;
    return true;
}

struct kg_logic_span kg_logic_lines_trim(struct kg_logic_span span, const char *bytes)
{
    while (span.at < span.end && *span.at && strchr(bytes, *span.at))
        span.at++;
    while (span.at < span.end && span.end[-1] && strchr(bytes, span.end[-1]))
        span.end--;
    return span;
}
