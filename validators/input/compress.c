/* libarchive's own zstd filter copies all the data once more, and leaves a quarter of the cores'
 * time unused. Here each thread compresses the piece that it has just read. */
#include "validators/input/private.h"

#include <pthread.h>
#include <sys/param.h>
#include <zstd.h>

#include "validators/base/descriptor.h"
#include "validators/base/parallel.h"

/* The threads take turns to read, which cannot keep more of them busy than this. */
enum { MAX_THREADS = 4 };

/* On logic files, a lower level is no faster, and the default saves under a tenth of the bytes. */
enum { LEVEL = 1 };

struct compression {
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
static bool read_piece(struct compression *compression, struct kg_buffer *piece, size_t *number)
{
    piece->length = 0;
    pthread_mutex_lock(&compression->reading);
    if (!compression->has_ended && compression->result == KG_OK)
        compression->result = compression->fn(compression->context, piece, compression->err);
    compression->has_ended = piece->length == 0 || compression->result != KG_OK;
    *number = compression->read_count++;
    bool has_piece = !compression->has_ended;
    pthread_mutex_unlock(&compression->reading);
    return has_piece;
}

static void write_frame(struct compression *compression, const char *bytes, size_t size,
                        size_t number)
{
    pthread_mutex_lock(&compression->writing);
    while (compression->written_count < number)
        pthread_cond_wait(&compression->written, &compression->writing);
    if (!kg_descriptor_write(compression->fd, bytes, size)) {
        pthread_mutex_lock(&compression->reading);
        compression->result = kg_error_set(compression->err, "writing the archive: %m");
        pthread_mutex_unlock(&compression->reading);
    }
    compression->written_count++;
    pthread_cond_broadcast(&compression->written);
    pthread_mutex_unlock(&compression->writing);
}

static void compress_pieces(void *argument, size_t thread, struct kg_scratch *scratch)
{
    struct compression *compression = argument;
    struct kg_buffer *piece = &scratch->file;
    ZSTD_CCtx *compressor = ZSTD_createCCtx();

    (void)thread;
    if (!compressor)
        kg_memory_exhausted();
    for (size_t number; read_piece(compression, piece, &number);) {
        size_t room = ZSTD_compressBound(piece->length);
        char *frame = kg_buffer_reserve(&scratch->rewritten, room);
        size_t size = ZSTD_compressCCtx(compressor, frame, room, piece->data, piece->length, LEVEL);
        /* With that much room, only memory can be lacking. */
        if (ZSTD_isError(size))
            kg_memory_exhausted();
        write_frame(compression, frame, size, number);
    }
    ZSTD_freeCCtx(compressor);
}

enum kg_result kg_compress_pieces(int fd, kg_piece_fn *fn, void *context, struct kg_error *err)
{
    unsigned threads = MIN(kg_parallel_cores(), MAX_THREADS);
    struct compression compression = { .fd = fd,
                                       .fn = fn,
                                       .context = context,
                                       .reading = PTHREAD_MUTEX_INITIALIZER,
                                       .result = KG_OK,
                                       .err = err,
                                       .writing = PTHREAD_MUTEX_INITIALIZER,
                                       .written = PTHREAD_COND_INITIALIZER };

    kg_parallel_for(threads, threads, compress_pieces, &compression);
    return compression.result;
}
