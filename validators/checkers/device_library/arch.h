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
/* The same length with any suffix, as in gfx1250-strict and gfx10-3-generic. */
size_t kg_arch_name_length(const char *text);
/* Whether all of the text is an architecture, with or without such a suffix. */
bool kg_arch_is_name(const char *text);
bool kg_arch_is_generic(const char *text);
/* The xnack modes that a file, a folder or a target of this name is for. */
unsigned kg_arch_modes_in(const char *name);
/* "xnack+" or "xnack-". */
const char *kg_arch_mode_name(unsigned xnack);
/* The last architecture in a file's name, or NULL. */
const char *kg_arch_last_in(struct kg_arena *arena, const char *name);
/* Whether some GPU is both: they are equal, or one is the other's generic family. */
bool kg_arch_overlaps(const char *a, const char *b);
/* The processor that its catalogs name, which for gfx1250-strict is gfx1250. */
const char *kg_arch_processor(struct kg_arena *arena, const char *arch);
/* The name that its files have, which for the stepping gfx1250v0 is gfx1250. */
const char *kg_arch_in_file_names(const char *arch);
/* Whether its machine number is known here. */
bool kg_arch_is_known(const char *arch);

/* Whether the runtime would pick this entry of the object on that architecture. An entry passes
 * for an architecture that is not known, unless another is labelled for it. */
bool kg_arch_runs(const char *arch, const struct kg_code_object *object, size_t entry);
bool kg_arch_is_served(const char *arch, const struct kg_code_object *object);
/* Whether some entry is for a whole family, such as gfx11-generic. */
bool kg_arch_has_generic_code(const struct kg_code_object *object);
/* The architecture or family that the code is for; NULL if its machine number is not known. */
const char *kg_arch_target(const struct kg_device_code *code);
/* What the object was built for, for a message. */
const char *kg_arch_describe(const struct kg_code_object *object, struct kg_arena *arena);

/* The most LDS that one work group may have; 0 where that is not known. */
uint32_t kg_arch_lds_bytes(const struct kg_device_code *code);
bool kg_arch_lacks_wave32(const struct kg_device_code *code);

#endif
