/* What only the files of this folder use. */
#ifndef KG_INPUT_PRIVATE_H
#define KG_INPUT_PRIVATE_H

#include <sys/types.h>

#include "validators/base/arena.h"
#include "validators/base/buffer.h"
#include "validators/base/error.h"
#include "validators/input/folder_writer.h"

/* compress.c: writes a stream as zstd frames, which several threads compress side by side. */

enum { KG_COMPRESS_PIECE_BYTES = 1 << 20 };

/* Fills an empty buffer with about KG_COMPRESS_PIECE_BYTES more of the stream, or leaves it empty
 * at the end. One thread calls it at a time. */
typedef enum kg_result kg_piece_fn(void *context, struct kg_buffer *piece, struct kg_error *err);

/* fd stays the caller's. */
enum kg_result kg_compress_pieces(int fd, kg_piece_fn *fn, void *context, struct kg_error *err);

/* decompress.c: removes a file's gzip, zstd, xz, bzip2 or lz4 layer, and verifies its checksum. */

struct kg_decompressor;

/* Reads fd from its start; fd stays the caller's. NULL on failure. */
struct kg_decompressor *kg_decompressor_new(int fd, struct kg_error *err);
/* Points *block at the next bytes, good until the next call. 0 at the end, -1 on failure.
 * A checksum comes last, so read to the end. */
ssize_t kg_decompressor_read(struct kg_decompressor *decompressor, const void **block,
                             struct kg_error *err);
void kg_decompressor_free(struct kg_decompressor *decompressor);

/* Copies the first bytes of the content to `start`, as far as they can be read. */
void kg_decompressor_peek(int fd, char *start, size_t size);

/* rpm.c: verifies an RPM's digests, which libarchive passes over. They are the only check on a
 * payload that is uncompressed or, as rpmbuild writes zstd, has no checksum of its own. */

/* Compares the header and the payload with their SHA-256 digests, where the package has them.
 * It also refuses a payload that libarchive cannot read. */
enum kg_result kg_rpm_verify(int fd, struct kg_error *err);

/* zip.c: reads a zip's directory for what libarchive changes or leaves unchecked: names, links'
 * targets and kinds of entry. */

struct kg_zip_entry {
    uint64_t offset;
    const char *name; /* the stored bytes, with a slash for each backslash */
};

struct kg_zip_entries {
    struct kg_zip_entry *items;
    size_t count, capacity;
};

/* Lists the entries in the order of their data, and compares each with what the directory says of
 * it. The writer gives the limit on their number, and says whether a message may name one. */
enum kg_result kg_zip_list(int fd, const struct kg_writer *writer, struct kg_arena *arena,
                           struct kg_zip_entries *entries, struct kg_error *err);

#endif
