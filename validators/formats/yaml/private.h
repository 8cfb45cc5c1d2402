/* What only the files of this folder use. The fast reader's scanner has headers of its own. */
#ifndef KG_FORMATS_YAML_PRIVATE_H
#define KG_FORMATS_YAML_PRIVATE_H

#include "validators/base/error.h"
#include "validators/formats/node.h"
#include "validators/formats/yaml/fast_scanner.h"

/* tag.c: the tags that PyYAML's safe loader knows. */

/* Gives a scalar, list or mapping the type that its full tag asks for. Fails, at the node's
 * position, for any other tag and for a value that is not of that type. */
enum kg_result kg_yaml_tag_apply(struct kg_node *node, const char *tag, struct kg_arena *arena,
                                 struct kg_error *err);

/* fast_repeat.c: each solution of a logic file holds a copy of the problem type, which is a quarter
 * of its text. Where a block is the same bytes as the last one, the fast reader moves that one's
 * nodes to the new place, and does not read it again. */

/* A zeroed struct remembers nothing. Free its arena. */
struct kg_repeat {
    struct kg_arena arena;
    struct kg_node node;
    const char *start;
    size_t length; /* up to the token that follows the block; 0 if there is no block */
    ptrdiff_t indent, next_indent;
    uint32_t line, lines;
};

/* These go around the reading of a block. The first gives the arena for its nodes. */
struct kg_arena *kg_repeat_begin(struct kg_repeat *repeat, const struct kg_scanner *scanner,
                                 const char *at);
void kg_repeat_end(struct kg_repeat *repeat, const struct kg_scanner *scanner, const char *end,
                   const struct kg_node *node);

/* If the block stands here again, this makes `node` that of the new place, and moves the scanner to
 * the token after it, which it returns. Otherwise it returns NULL. */
const char *kg_repeat_follow(struct kg_repeat *repeat, struct kg_scanner *scanner, const char *at);

#endif
