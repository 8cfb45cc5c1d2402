/* Compares the fast YAML reader with libyaml. */
#ifndef KG_TESTS_YAML_READERS_H
#define KG_TESTS_YAML_READERS_H

#include "validators/formats/node.h"

/* Structure, types, text and positions. Prints where they differ. */
bool yaml_same(const struct kg_node *fast, const struct kg_node *slow);
/* A copy that the fast reader can be given. */
const char *yaml_padded(const char *text, size_t length, struct kg_arena *arena);
/* libyaml's root, or NULL if the fast reader gave up. Prints the text and aborts if they differ. */
const struct kg_node *yaml_read_both_ways(const char *text, size_t length, struct kg_arena *arena);

#endif
