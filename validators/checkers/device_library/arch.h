/* GPU architecture names, and which of them a code object runs on. */
#ifndef KG_DEVICE_LIBRARY_ARCH_H
#define KG_DEVICE_LIBRARY_ARCH_H

#include "validators/formats/binary/code_object.h"

/* The length of the `gfx[0-9a-z]+` that text starts with, or 0. */
size_t kg_arch_length(const char *text);
/* How many of [0-9a-z] text starts with. */
size_t kg_arch_word_length(const char *text);
/* Whether all of the text is `gfx[0-9a-z]+`, then the suffix. */
bool kg_arch_is(const char *text, const char *suffix);

/* True too for an architecture whose machine number is not known here. */
bool kg_arch_is_served(const char *arch, const struct kg_code_object *object);
/* What the object was built for, for a message. */
const char *kg_arch_describe(const struct kg_code_object *object, struct kg_arena *arena);

#endif
