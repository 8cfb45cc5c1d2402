#include "validators/formats/binary/stream.h"

#include <errno.h>
#include <openssl/evp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

struct kg_decoder {
    struct kg_byte_source source;
    uint64_t taken, decoded; /* bytes read from the file, and put in the window */
    bool complete;           /* the zlib stream, or a zstd frame, has just ended */
    ZSTD_inBuffer input;     /* for zlib too */
    z_stream zlib;
    ZSTD_DStream *zstd;
    EVP_MD_CTX *md5;
    uint8_t *window, *packed;
};

static void fail(struct kg_stream *stream, enum kg_stream_state state, const char *why)
{
    if (stream->state != KG_STREAM_OK)
        return;
    stream->state = state;
    kg_error_set(&stream->failure, "%s", why);
}

void kg_decoder_cache_free(struct kg_decoder_cache *cache)
{
    ZSTD_freeDStream(cache->zstd);
    cache->zstd = NULL;
}

static ZSTD_DStream *take_zstd(struct kg_decoder_cache *cache)
{
    ZSTD_DStream *zstd = cache ? cache->zstd : NULL;

    if (!zstd)
        return ZSTD_createDStream();
    cache->zstd = NULL;
    ZSTD_DCtx_reset(zstd, ZSTD_reset_session_only);
    return zstd;
}

void kg_stream_open(struct kg_stream *stream, const struct kg_byte_source *source)
{
    struct kg_decoder *decoder = kg_memory_alloc(1, sizeof *decoder);

    decoder->source = *source;
    decoder->window = kg_memory_resize(NULL, 1, KG_STREAM_WINDOW_BYTES);
    if (source->codec != KG_CODEC_NONE)
        decoder->input.src = decoder->packed = kg_memory_resize(NULL, 1, KG_STREAM_WINDOW_BYTES);
    if ((source->codec == KG_CODEC_ZLIB && inflateInit(&decoder->zlib) != Z_OK) ||
        (source->codec == KG_CODEC_ZSTD && !(decoder->zstd = take_zstd(source->cache))) ||
        (source->hashed && !(decoder->md5 = EVP_MD_CTX_new())))
        kg_memory_exhausted();
    stream->next = stream->end = decoder->window;
    stream->state = KG_STREAM_OK;
    stream->record = NULL;
    stream->decoder = decoder;
    if (decoder->md5 && !EVP_DigestInit_ex(decoder->md5, EVP_md5(), NULL))
        fail(stream, KG_STREAM_UNREADABLE, "this system's OpenSSL has no MD5 to verify it with");
}

void kg_stream_close(struct kg_stream *stream)
{
    struct kg_decoder *decoder = stream->decoder;

    inflateEnd(&decoder->zlib);
    if (decoder->source.cache && !decoder->source.cache->zstd)
        decoder->source.cache->zstd = decoder->zstd;
    else
        ZSTD_freeDStream(decoder->zstd);
    EVP_MD_CTX_free(decoder->md5);
    free(decoder->window);
    free(decoder->packed);
    free(decoder);
}

struct kg_stream kg_stream_of_bytes(const void *bytes, size_t length)
{
    const uint8_t *start = bytes;
    return (struct kg_stream){ .next = start, .end = start + length, .start = start };
}

static size_t read_file(struct kg_stream *stream, uint8_t *bytes, size_t room)
{
    struct kg_decoder *decoder = stream->decoder;
    const struct kg_byte_source *source = &decoder->source;
    size_t wanted = MIN(room, source->size - decoder->taken);

    if (wanted == 0)
        return 0;
    ssize_t got = pread(source->fd, bytes, wanted, (off_t)(source->offset + decoder->taken));
    if (got <= 0) {
        fail(stream, KG_STREAM_UNREADABLE,
             got < 0 ? strerror(errno) : "the file shrank while it was read");
        return 0;
    }
    decoder->taken += (size_t)got;
    return (size_t)got;
}

/* Each returns what is wrong with the data, or NULL. */
static const char *step_zlib(struct kg_decoder *decoder, ZSTD_outBuffer *output)
{
    z_stream *zlib = &decoder->zlib;

    zlib->next_in = decoder->packed + decoder->input.pos;
    zlib->avail_in = (uInt)(decoder->input.size - decoder->input.pos);
    zlib->next_out = output->dst;
    zlib->avail_out = (uInt)output->size;
    int code = inflate(zlib, Z_NO_FLUSH);
    decoder->input.pos = decoder->input.size - zlib->avail_in;
    output->pos = output->size - zlib->avail_out;
    decoder->complete = code == Z_STREAM_END;
    if (code == Z_MEM_ERROR)
        kg_memory_exhausted();
    if (code == Z_OK || code == Z_STREAM_END || code == Z_BUF_ERROR)
        return NULL;
    return zlib->msg ? zlib->msg : zError(code);
}

static const char *step_zstd(struct kg_decoder *decoder, ZSTD_outBuffer *output)
{
    size_t code = ZSTD_decompressStream(decoder->zstd, output, &decoder->input);

    decoder->complete = code == 0;
    if (ZSTD_getErrorCode(code) == ZSTD_error_memory_allocation)
        kg_memory_exhausted();
    return ZSTD_isError(code) ? ZSTD_getErrorName(code) : NULL;
}

static size_t decompress(struct kg_stream *stream, uint8_t *bytes, size_t room)
{
    struct kg_decoder *decoder = stream->decoder;
    ZSTD_outBuffer output = { bytes, room, 0 };
    const char *damage = NULL;

    while (output.pos == 0 && !damage) {
        if (decoder->input.pos == decoder->input.size) {
            decoder->input.size = read_file(stream, decoder->packed, KG_STREAM_WINDOW_BYTES);
            decoder->input.pos = 0;
        }
        bool starved = decoder->input.size == 0;
        /* zstd frames may follow one another; zlib streams may not. */
        if (decoder->complete && (starved || !decoder->zstd)) {
            damage = starved || decoder->source.padded ? NULL : "bytes follow its end";
            break;
        }
        damage = decoder->zstd ? step_zstd(decoder, &output) : step_zlib(decoder, &output);
        if (!damage && starved && output.pos == 0 && !decoder->complete)
            damage = "it is cut short";
    }
    if (output.pos > decoder->source.max_decoded - decoder->decoded)
        fail(stream, KG_STREAM_TOO_LARGE, "it holds more bytes than expected");
    if (damage)
        fail(stream, KG_STREAM_CORRUPT, damage);
    return output.pos;
}

bool kg_stream_need(struct kg_stream *stream, size_t count)
{
    struct kg_decoder *decoder = stream->decoder;
    size_t held = (size_t)(stream->end - stream->next), got = 1;

    if (held >= count || !decoder)
        return held >= count;
    if (stream->record)
        kg_buffer_append(stream->record, stream->start, (size_t)(stream->next - stream->start));
    stream->start = stream->next = memmove(decoder->window, stream->next, held);
    while (held < count && got > 0 && stream->state == KG_STREAM_OK) {
        uint8_t *free_space = decoder->window + held;
        size_t room = KG_STREAM_WINDOW_BYTES - held;
        got = decoder->packed ? decompress(stream, free_space, room)
                              : read_file(stream, free_space, room);
        if (decoder->md5)
            EVP_DigestUpdate(decoder->md5, free_space, got);
        decoder->decoded += got;
        held += got;
    }
    stream->end = stream->next + held;
    return held >= count;
}

uint64_t kg_stream_position(const struct kg_stream *stream)
{
    if (!stream->decoder)
        return (uint64_t)(stream->next - stream->start);
    return stream->decoder->decoded - (uint64_t)(stream->end - stream->next);
}

bool kg_stream_seek(struct kg_stream *stream, uint64_t position)
{
    if (!stream->decoder) {
        stream->next = stream->start + MIN(position, (uint64_t)(stream->end - stream->start));
        return kg_stream_position(stream) == position;
    }
    struct kg_byte_source source = stream->decoder->source;
    if (position < kg_stream_position(stream)) {
        kg_stream_close(stream);
        kg_stream_open(stream, &source);
    }
    struct kg_decoder *decoder = stream->decoder;
    if (position > decoder->decoded && !decoder->packed && !decoder->md5 && !stream->record) {
        decoder->taken = decoder->decoded = MIN(position, source.size);
        stream->next = stream->end;
    }
    while (position > decoder->decoded) {
        stream->next = stream->end;
        if (!kg_stream_need(stream, 1))
            return false;
    }
    stream->next = stream->end - (decoder->decoded - position);
    return true;
}

bool kg_stream_copy(struct kg_stream *stream, uint64_t count, struct kg_buffer *out)
{
    while (count > 0 && kg_stream_need(stream, 1)) {
        size_t piece = MIN(count, (size_t)(stream->end - stream->next));
        kg_buffer_append(out, stream->next, piece);
        stream->next += piece;
        count -= piece;
    }
    return count == 0;
}

uint64_t kg_stream_begin_record(struct kg_stream *stream, struct kg_buffer *copy)
{
    if (stream->decoder) {
        stream->record = copy;
        stream->start = stream->next;
    }
    return kg_stream_position(stream);
}

struct kg_stream kg_stream_end_record(struct kg_stream *stream, uint64_t begun_at)
{
    struct kg_buffer *copy = stream->record;

    if (!copy)
        return kg_stream_of_bytes(stream->start + begun_at, kg_stream_position(stream) - begun_at);
    kg_buffer_append(copy, stream->start, (size_t)(stream->next - stream->start));
    stream->record = NULL;
    return kg_stream_of_bytes(copy->data, copy->length);
}

uint64_t kg_stream_drain(struct kg_stream *stream)
{
    kg_stream_seek(stream, UINT64_MAX);
    return kg_stream_position(stream);
}

void kg_stream_md5(struct kg_stream *stream, uint8_t digest[KG_MD5_BYTES])
{
    EVP_DigestFinal_ex(stream->decoder->md5, digest, NULL);
}
