/* libarchive's own zstd filter copies all the data once more, and leaves a quarter of the cores'
 * time unused. Here each thread compresses the piece that it has just read. */
#include "validators/input/compress.h"

#include <pthread.h>
#include <sys/param.h>
#include <zstd.h>

#include "validators/base/descriptor.h"
#include "validators/base/parallel.h"

/* The threads take turns to read, which cannot keep more of them busy than this. */
enum { MAX_THREADS = 4 };

/* On logic files, a lower level is no faster, and the default saves under a tenth of the bytes. */
enum { LEVEL = 1 };

struct stream {
    int fd;
    kg_piece_fn *fn;
    void *context;

    pthread_mutex_t reading; /* guards these, and the context */
    size_t read_count;
    bool has_ended;
    enum kg_result result;
    struct kg_error *err;

    pthread_mutex_t writing;
    pthread_cond_t written;
    size_t written_count;
};

/* False at the end, or once any thread has failed. */
static bool read_piece(struct stream *stream, struct kg_buffer *piece, size_t *number)
{
    piece->length = 0;
    pthread_mutex_lock(&stream->reading);
    if (!stream->has_ended && stream->result == KG_OK)
        stream->result = stream->fn(stream->context, piece, stream->err);
    stream->has_ended = piece->length == 0 || stream->result != KG_OK;
    *number = stream->read_count++;
    bool has_piece = !stream->has_ended;
    pthread_mutex_unlock(&stream->reading);
    return has_piece;
}

static void write_frame(struct stream *stream, const char *bytes, size_t size, size_t number)
{
    pthread_mutex_lock(&stream->writing);
    while (stream->written_count < number)
        pthread_cond_wait(&stream->written, &stream->writing);
    if (!kg_descriptor_write(stream->fd, bytes, size)) {
        pthread_mutex_lock(&stream->reading);
        stream->result = kg_error_set(stream->err, "writing the archive: %m");
        pthread_mutex_unlock(&stream->reading);
    }
    stream->written_count++;
    pthread_cond_broadcast(&stream->written);
    pthread_mutex_unlock(&stream->writing);
}

static void compress_pieces(void *argument, size_t thread, struct kg_scratch *scratch)
{
    struct stream *stream = argument;
    struct kg_buffer *piece = &scratch->file;
    ZSTD_CCtx *compressor = ZSTD_createCCtx();

    (void)thread;
    if (!compressor)
        kg_memory_exhausted();
    for (size_t number; read_piece(stream, piece, &number);) {
        size_t room = ZSTD_compressBound(piece->length);
        char *frame = kg_buffer_reserve(&scratch->rewritten, room);
        size_t size = ZSTD_compressCCtx(compressor, frame, room, piece->data, piece->length, LEVEL);
        /* With that much room, only memory can be lacking. */
        if (ZSTD_isError(size))
            kg_memory_exhausted();
        write_frame(stream, frame, size, number);
    }
    ZSTD_freeCCtx(compressor);
}

enum kg_result kg_compress_pieces(int fd, kg_piece_fn *fn, void *context, struct kg_error *err)
{
    unsigned threads = MIN(kg_parallel_cores(), MAX_THREADS);
    struct stream stream = { .fd = fd,
                             .fn = fn,
                             .context = context,
                             .reading = PTHREAD_MUTEX_INITIALIZER,
                             .result = KG_OK,
                             .err = err,
                             .writing = PTHREAD_MUTEX_INITIALIZER,
                             .written = PTHREAD_COND_INITIALIZER };

    kg_parallel_for(threads, threads, compress_pieces, &stream);
    return stream.result;
}
