#include "validators/input/private.h"

#include <archive.h>
#include <errno.h>
#include <fcntl.h>
#include <lzma.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "validators/base/memory.h"
#include "validators/base/parallel.h"

/* The ring has room for either thread to run ahead while the other meets slower work. */
enum { BLOCK_BYTES = 256 * 1024, RING_BLOCKS = 16 };

struct block {
    ssize_t size; /* as kg_decompressor_read gives it */
    char bytes[BLOCK_BYTES];
};

struct zstd_reader {
    ZSTD_DCtx *context;
    int fd;
    ZSTD_inBuffer input;
    bool is_between_frames;
    char bytes[BLOCK_BYTES / 2];
};

struct xz_reader {
    lzma_stream stream;
    int fd;
    bool is_input_over, is_over;
    uint8_t bytes[BLOCK_BYTES];
};

/* Each thread holds a block, packed and unpacked: 40 MB in a .deb. Past this, fewer threads work.
 */
enum { MAX_XZ_THREADS_BYTES = 512 << 20 };

/* libarchive neither checks a gzip stream's CRC, nor takes a zstd window over 128 MiB, nor decodes
 * xz on several threads, so those formats are read with their own libraries. */
struct kg_decompressor {
    gzFile gzip;
    struct zstd_reader *zstd;
    struct xz_reader *xz;
    struct archive *other;

    /* A thread fills the ring's blocks in turn, while the caller writes out those it is given. */
    struct block *ring;
    pthread_t thread;
    bool has_thread;
    sem_t empty, filled;
    atomic_bool is_closing;
    size_t given_count;
    struct kg_error failure;
};

static const char *failure_of(struct archive *archive)
{
    const char *failure = archive_error_string(archive);

    if (archive_errno(archive) == ENOMEM)
        kg_memory_exhausted();
    return failure ? failure : "the compressed data is cut short";
}

static struct zstd_reader *zstd_reader_new(int fd)
{
    struct zstd_reader *reader = kg_memory_alloc(1, sizeof *reader);

    reader->fd = fd;
    reader->context = ZSTD_createDCtx();
    if (!reader->context)
        kg_memory_exhausted();
    ZSTD_DCtx_setParameter(reader->context, ZSTD_d_windowLogMax,
                           ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
    return reader;
}

static struct xz_reader *xz_reader_new(int fd, unsigned threads)
{
    struct xz_reader *reader = kg_memory_alloc(1, sizeof *reader);

    reader->fd = fd;
#if LZMA_VERSION >= 50040002
    lzma_ret code = lzma_stream_decoder_mt(
        &reader->stream, &(lzma_mt){ .flags = LZMA_CONCATENATED,
                                     .threads = threads,
                                     .memlimit_threading = threads > 1 ? MAX_XZ_THREADS_BYTES : 0,
                                     .memlimit_stop = UINT64_MAX });
#else
    (void)threads;
    lzma_ret code = lzma_stream_decoder(&reader->stream, UINT64_MAX, LZMA_CONCATENATED);
#endif
    if (code != LZMA_OK)
        kg_memory_exhausted();
    return reader;
}

static struct kg_decompressor *open_with(int fd, unsigned threads, struct kg_error *err)
{
    struct kg_decompressor *decompressor = kg_memory_alloc(1, sizeof *decompressor);
    struct archive_entry *entry;
    char magic[4];

    lseek(fd, 0, SEEK_SET);
    bool has_magic = pread(fd, magic, sizeof magic, 0) == sizeof magic;
    if (has_magic &&
        (memcmp(magic, "\x28\xb5\x2f\xfd", 4) == 0 || memcmp(magic, "\x50\x2a\x4d\x18", 4) == 0)) {
        decompressor->zstd = zstd_reader_new(fd);
        return decompressor;
    }
    if (has_magic && memcmp(magic, "\x1f\x8b", 2) == 0) {
        decompressor->gzip = gzdopen(fcntl(fd, F_DUPFD_CLOEXEC, 0), "rb");
        if (!decompressor->gzip)
            kg_memory_exhausted();
        gzbuffer(decompressor->gzip, BLOCK_BYTES / 4);
        return decompressor;
    }
    if (has_magic && memcmp(magic, "\3757zX", 4) == 0) {
        decompressor->xz = xz_reader_new(fd, threads);
        return decompressor;
    }
    decompressor->other = archive_read_new();
    archive_read_support_filter_lz4(decompressor->other);
    archive_read_support_filter_bzip2(decompressor->other);
    archive_read_support_format_raw(decompressor->other);
    if (archive_read_open_fd(decompressor->other, fd, BLOCK_BYTES) == ARCHIVE_OK &&
        archive_read_next_header(decompressor->other, &entry) == ARCHIVE_OK)
        return decompressor;
    kg_error_set(err, "%s", failure_of(decompressor->other));
    kg_decompressor_free(decompressor);
    return NULL;
}

struct kg_decompressor *kg_decompressor_new(int fd, struct kg_error *err)
{
    return open_with(fd, kg_parallel_cores(), err);
}

static ssize_t read_gzip(gzFile gzip, char *bytes, size_t room, struct kg_error *err)
{
    int code, size = gzread(gzip, bytes, (unsigned)room);
    const char *failure = gzerror(gzip, &code);

    if (code == Z_OK)
        return size;
    /* zlib puts "<fd:N>: " first. */
    const char *reason = strstr(failure, ": ");
    kg_error_set(err, "gzip: %s", reason ? reason + 2 : failure);
    return -1;
}

static ssize_t read_zstd(struct zstd_reader *reader, ZSTD_outBuffer output, struct kg_error *err)
{
    while (output.pos == 0) {
        if (reader->input.pos == reader->input.size) {
            ssize_t size = read(reader->fd, reader->bytes, sizeof reader->bytes);
            if (size == 0 && reader->is_between_frames)
                return 0;
            if (size <= 0) {
                kg_error_set(err, "zstd: %s", size ? strerror(errno) : "it is cut short");
                return -1;
            }
            reader->input = (ZSTD_inBuffer){ reader->bytes, (size_t)size, 0 };
        }
        /* The library leaves a frame's last byte unread until it has given all the output. */
        size_t code = ZSTD_decompressStream(reader->context, &output, &reader->input);
        if (ZSTD_isError(code)) {
            /* The window's size comes from the file, so a refusal of it need not end the process.
             */
            kg_error_set(err, "zstd: %s",
                         ZSTD_getErrorCode(code) == ZSTD_error_memory_allocation
                             ? "its window needs more memory than there is (--max-run-memory)"
                             : ZSTD_getErrorName(code));
            return -1;
        }
        reader->is_between_frames = code == 0;
    }
    return (ssize_t)output.pos;
}

static ssize_t read_xz(struct xz_reader *reader, char *bytes, size_t room, struct kg_error *err)
{
    lzma_stream *stream = &reader->stream;

    stream->next_out = (uint8_t *)bytes;
    stream->avail_out = room;
    while (stream->avail_out > 0 && !reader->is_over) {
        if (stream->avail_in == 0 && !reader->is_input_over) {
            ssize_t size = read(reader->fd, reader->bytes, sizeof reader->bytes);
            if (size < 0) {
                kg_error_set(err, "xz: %m");
                return -1;
            }
            stream->next_in = reader->bytes;
            stream->avail_in = (size_t)size;
            reader->is_input_over = size == 0;
        }
        lzma_ret code = lzma_code(stream, reader->is_input_over ? LZMA_FINISH : LZMA_RUN);
        reader->is_over = code == LZMA_STREAM_END;
        if (code != LZMA_OK && !reader->is_over) {
            kg_error_set(err, "xz: %s",
                         code == LZMA_MEM_ERROR
                             ? "it needs more memory than there is (--max-run-memory)"
                         : code == LZMA_BUF_ERROR ? "it is cut short"
                                                  : "the data is corrupt");
            return -1;
        }
    }
    return (ssize_t)(room - stream->avail_out);
}

static ssize_t read_some(struct kg_decompressor *decompressor, char *bytes, size_t room)
{
    if (decompressor->gzip)
        return read_gzip(decompressor->gzip, bytes, room, &decompressor->failure);
    if (decompressor->zstd)
        return read_zstd(decompressor->zstd, (ZSTD_outBuffer){ bytes, room, 0 },
                         &decompressor->failure);
    if (decompressor->xz)
        return read_xz(decompressor->xz, bytes, room, &decompressor->failure);
    ssize_t size = archive_read_data(decompressor->other, bytes, room);
    if (size < 0)
        kg_error_set(&decompressor->failure, "%s", failure_of(decompressor->other));
    return size < 0 ? -1 : size;
}

static void *fill_ring(void *argument)
{
    struct kg_decompressor *decompressor = argument;
    ssize_t size = 1;

    for (size_t count = 0; size > 0; count++) {
        struct block *block = &decompressor->ring[count % RING_BLOCKS];
        while (sem_wait(&decompressor->empty) != 0)
            continue;
        if (decompressor->is_closing)
            break;
        block->size = size = read_some(decompressor, block->bytes, BLOCK_BYTES);
        sem_post(&decompressor->filled);
    }
    return NULL;
}

static void start_thread(struct kg_decompressor *decompressor)
{
    decompressor->ring = kg_memory_alloc(RING_BLOCKS, sizeof *decompressor->ring);
    sem_init(&decompressor->empty, 0, RING_BLOCKS);
    sem_init(&decompressor->filled, 0, 0);
    decompressor->has_thread =
        pthread_create(&decompressor->thread, NULL, fill_ring, decompressor) == 0;
}

/* The block that was given last goes back to the thread, unless it marks the end. */
static const struct block *next_block(struct kg_decompressor *decompressor)
{
    if (decompressor->given_count > 0) {
        const struct block *last =
            &decompressor->ring[(decompressor->given_count - 1) % RING_BLOCKS];
        if (last->size <= 0)
            return last;
        sem_post(&decompressor->empty);
    }
    struct block *block = &decompressor->ring[decompressor->given_count++ % RING_BLOCKS];
    if (!decompressor->has_thread)
        block->size = read_some(decompressor, block->bytes, BLOCK_BYTES);
    while (decompressor->has_thread && sem_wait(&decompressor->filled) != 0)
        continue;
    return block;
}

ssize_t kg_decompressor_read(struct kg_decompressor *decompressor, const void **bytes,
                             struct kg_error *err)
{
    if (!decompressor->ring)
        start_thread(decompressor);
    const struct block *block = next_block(decompressor);
    if (block->size < 0)
        *err = decompressor->failure;
    *bytes = block->bytes;
    return block->size;
}

void kg_decompressor_free(struct kg_decompressor *decompressor)
{
    if (!decompressor)
        return;
    if (decompressor->has_thread) {
        decompressor->is_closing = true;
        sem_post(&decompressor->empty);
        pthread_join(decompressor->thread, NULL);
    }
    free(decompressor->ring);
    if (decompressor->gzip)
        gzclose(decompressor->gzip);
    if (decompressor->zstd)
        ZSTD_freeDCtx(decompressor->zstd->context);
    free(decompressor->zstd);
    if (decompressor->xz)
        lzma_end(&decompressor->xz->stream);
    free(decompressor->xz);
    archive_read_free(decompressor->other);
    free(decompressor);
}

void kg_decompressor_peek(int fd, char *start, size_t size)
{
    struct kg_error unused;
    struct kg_decompressor *decompressor = open_with(fd, 1, &unused);

    for (ssize_t got;
         decompressor && size > 0 && (got = read_some(decompressor, start, size)) > 0;) {
        start += got;
        size -= (size_t)got;
    }
    kg_decompressor_free(decompressor);
}
