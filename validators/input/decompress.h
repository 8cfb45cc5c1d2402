/* A file's bytes with any gzip, zstd, xz, bzip2 or lz4 layer removed and its checksum verified. */
#ifndef KG_INPUT_DECOMPRESS_H
#define KG_INPUT_DECOMPRESS_H

#include <sys/types.h>

#include "validators/base/error.h"

struct kg_decompressor;

/* Reads fd from its start; fd stays the caller's. NULL on failure. */
struct kg_decompressor *kg_decompressor_new(int fd, struct kg_error *err);
/* Points *block at the next bytes, good until the next call. 0 at the end, -1 on failure.
 * A checksum comes last, so read to the end. */
ssize_t kg_decompressor_read(struct kg_decompressor *stream, const void **block,
                             struct kg_error *err);
void kg_decompressor_free(struct kg_decompressor *stream);

/* Copies the first bytes of the content to `start`, as far as they can be read. */
void kg_decompressor_peek(int fd, char *start, size_t size);

#endif
