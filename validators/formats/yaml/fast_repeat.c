#include "validators/formats/yaml/private.h"

#include <string.h>

/* Whether a block ends depends on this many bytes of the next token, which may be "- ". */
enum { LOOKAHEAD = 2 };

struct kg_arena *kg_repeat_begin(struct kg_repeat *repeat, const struct kg_scanner *scanner,
                                 const char *at)
{
    kg_arena_reset(&repeat->arena);
    repeat->start = at;
    repeat->length = 0;
    repeat->indent = at - scanner->line_start;
    repeat->line = scanner->line;
    return &repeat->arena;
}

void kg_repeat_end(struct kg_repeat *repeat, const struct kg_scanner *scanner, const char *end,
                   const struct kg_node *node)
{
    repeat->node = *node;
    repeat->length = (size_t)(end - repeat->start);
    repeat->next_indent = end - scanner->line_start;
    repeat->lines = scanner->line - repeat->line;
}

/* Moves `count` values, each after its key if `keyed`. A key keeps its text, as does a scalar that
 * was folded over lines and so lies elsewhere. */
static void move(struct kg_node *node, size_t count, bool keyed, const struct kg_repeat *repeat,
                 size_t bytes, uint32_t lines)
{
    const uintptr_t start = (uintptr_t)repeat->start, length = repeat->length;

    for (; count > 0; count--, node++) {
        if (keyed)
            node++->line += lines;
        node->line += lines;
        if (node->tag != KG_LIST && node->tag != KG_MAP)
            node->text += (uintptr_t)node->text - start <= length ? bytes : 0;
        else if (node->size)
            move((struct kg_node *)node->items, node->size, node->tag == KG_MAP, repeat, bytes,
                 lines);
    }
}

const char *kg_repeat_follow(struct kg_repeat *repeat, struct kg_scanner *scanner, const char *at)
{
    size_t compared = repeat->length + LOOKAHEAD;

    if (repeat->length == 0 || at - scanner->line_start != repeat->indent ||
        (size_t)(scanner->end - at) < compared || memcmp(at, repeat->start, compared) != 0)
        return NULL;
    move(&repeat->node, 1, false, repeat, (size_t)(at - repeat->start),
         scanner->line - repeat->line);
    repeat->start = at;
    repeat->line = scanner->line;
    scanner->line += repeat->lines;
    scanner->line_start = at + repeat->length - repeat->next_indent;
    return at + repeat->length;
}
