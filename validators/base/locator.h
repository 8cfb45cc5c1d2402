/* Lines and columns of many places in one text, at a cost that grows with the text alone when
 * they are asked for in order. */
#ifndef KG_BASE_LOCATOR_H
#define KG_BASE_LOCATOR_H

#include "validators/base/text.h"

struct kg_locator {
    const char *text;
    size_t offset;
    uint32_t line, column;
};

static inline struct kg_locator kg_locator_start(const char *text)
{
    return (struct kg_locator){ .text = text, .line = 1, .column = 1 };
}

/* The offset must not split a CRLF. */
static inline void kg_locator_move(struct kg_locator *locator, size_t offset)
{
    uint32_t line, column;

    if (offset < locator->offset)
        *locator = kg_locator_start(locator->text);
    kg_text_locate(locator->text + locator->offset, offset - locator->offset, &line, &column);
    locator->column = line > 1 ? column : locator->column + column - 1;
    locator->line += line - 1;
    locator->offset = offset;
}

#endif
