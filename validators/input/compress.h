/* Writes a stream as zstd frames, which several threads compress side by side. */
#ifndef KG_INPUT_COMPRESS_H
#define KG_INPUT_COMPRESS_H

#include "validators/base/buffer.h"
#include "validators/base/error.h"

enum { KG_COMPRESS_PIECE_BYTES = 1 << 20 };

/* Fills an empty buffer with about KG_COMPRESS_PIECE_BYTES more of the stream, or leaves it empty
 * at the end. One thread calls it at a time. */
typedef enum kg_result kg_piece_fn(void *context, struct kg_buffer *piece, struct kg_error *err);

/* fd stays the caller's. */
enum kg_result kg_compress_pieces(int fd, kg_piece_fn *fn, void *context, struct kg_error *err);

#endif
