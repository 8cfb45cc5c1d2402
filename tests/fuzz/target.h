/* What the fuzz targets share. */
#ifndef KG_TESTS_FUZZ_TARGET_H
#define KG_TESTS_FUZZ_TARGET_H

#include "validators/base/arena.h"

struct bytes {
    const char *data;
    size_t size;
};

/* Each target defines this. It returns whether the parser took the input as sound. */
bool fuzz(struct bytes input, struct kg_arena *arena);

#define REQUIRE(condition) ((condition) ? (void)0 : fail(__FILE__, __LINE__, #condition))
_Noreturn void fail(const char *file, int line, const char *condition);

/* Takes from *rest up to the first NUL. The part is a block of its own, so an overrun is seen. */
struct bytes next_part(struct bytes *rest, struct kg_arena *arena);
/* A file in memory. The caller closes it. */
int file_of(struct bytes content);

enum wrapping { ZLIB = 15, GZIP = 15 + 16 }; /* as zlib's windowBits */

/* Blind changes to compressed data seldom get past its checksum, so targets compress the input. */
struct bytes deflated(struct bytes plain, enum wrapping wrapping, struct kg_arena *arena);

#endif
