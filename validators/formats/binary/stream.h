/* Part of a file, decompressed if need be, through a window of fixed size. */
#ifndef KG_FORMATS_BINARY_STREAM_H
#define KG_FORMATS_BINARY_STREAM_H

#include "validators/base/buffer.h"
#include "validators/base/error.h"

enum { KG_STREAM_WINDOW_BYTES = 64 * 1024, KG_MD5_BYTES = 16 };

enum kg_codec { KG_CODEC_NONE, KG_CODEC_ZLIB, KG_CODEC_ZSTD };

/* This keeps a zstd decoder from one stream for the next. Its history can take 128 MiB, and having
 * the kernel clear that for each file costs a fifth of a check. A zeroed one is empty. */
struct kg_decoder_cache {
    struct ZSTD_DCtx_s *zstd;
};

void kg_decoder_cache_free(struct kg_decoder_cache *cache);

struct kg_byte_source {
    int fd; /* stays the caller's */
    uint64_t offset, size;
    enum kg_codec codec;
    uint64_t max_decoded;           /* unless KG_CODEC_NONE */
    bool padded;                    /* bytes may follow a zlib stream */
    bool hashed;                    /* for kg_stream_md5 */
    struct kg_decoder_cache *cache; /* or NULL */
};

enum kg_stream_state { KG_STREAM_OK, KG_STREAM_UNREADABLE, KG_STREAM_TOO_LARGE, KG_STREAM_CORRUPT };

/* A stream that has failed reads as ended, so look at `state` before trusting an end. */
struct kg_stream {
    const uint8_t *next, *end; /* the bytes at hand; the reader advances `next` */
    enum kg_stream_state state;
    struct kg_error failure;
    struct kg_decoder *decoder; /* NULL for bytes in memory */
    const uint8_t *start;       /* of bytes in memory */
    /* While this is set, the bytes from `start` on are appended to it as they leave the window. */
    struct kg_buffer *record;
};

void kg_stream_open(struct kg_stream *stream, const struct kg_byte_source *source);
void kg_stream_close(struct kg_stream *stream);
/* A stream over bytes that are already in memory. It needs no closing. */
struct kg_stream kg_stream_of_bytes(const void *bytes, size_t length);

/* Brings `count` bytes to hand, at most a window's worth. False when fewer are left. */
bool kg_stream_need(struct kg_stream *stream, size_t count);
/* How many decoded bytes come before `next`. */
uint64_t kg_stream_position(const struct kg_stream *stream);
/* False when the stream ends first. Going back decodes from the start again. */
bool kg_stream_seek(struct kg_stream *stream, uint64_t position);
/* Appends the next `count` bytes. The buffer grows only as they arrive. False if they do not. */
bool kg_stream_copy(struct kg_stream *stream, uint64_t count, struct kg_buffer *out);
/* Gives what is read between these two calls as a stream in memory. Bytes from a file are copied to
 * the buffer for that. Between the calls, the stream must only go forward. */
uint64_t kg_stream_begin_record(struct kg_stream *stream, struct kg_buffer *copy);
struct kg_stream kg_stream_end_record(struct kg_stream *stream, uint64_t begun_at);
/* Goes to the end, where checksums are, and returns the decoded size. */
uint64_t kg_stream_drain(struct kg_stream *stream);
/* The digest of a drained stream. */
void kg_stream_md5(struct kg_stream *stream, uint8_t digest[KG_MD5_BYTES]);

/* Whether `length` bytes at `offset` lie within `size`. It cannot overflow. */
static inline bool kg_range_fits(uint64_t offset, uint64_t length, uint64_t size)
{
    return offset <= size && length <= size - offset;
}

#endif
