#include "validators/input/decompress.h"

#include <archive.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "validators/base/buffer.h"

enum { BLOCK_BYTES = 256 * 1024, BATCH_BYTES = 1024 * 1024 };

struct zstd_reader {
    ZSTD_DCtx *context;
    int fd;
    ZSTD_inBuffer input;
    bool is_between_frames;
    char bytes[BLOCK_BYTES / 2];
};

/* libarchive neither checks a gzip stream's CRC nor takes a zstd window over 128 MiB, so those two
 * formats are read with their own libraries. */
struct kg_decompressor {
    gzFile gzip;
    struct zstd_reader *zstd;
    struct archive *other;
    char block[BLOCK_BYTES];

    /* A thread decompresses the next batch while the caller writes out the one it was given. */
    pthread_t thread;
    bool has_thread;
    struct kg_buffer given, next;
    bool ended, failed;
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

struct kg_decompressor *kg_decompressor_new(int fd, struct kg_error *err)
{
    struct kg_decompressor *stream = kg_memory_alloc(1, sizeof *stream);
    struct archive_entry *entry;

    lseek(fd, 0, SEEK_SET);
    bool has_magic = pread(fd, stream->block, 4, 0) == 4;
    if (has_magic && (memcmp(stream->block, "\x28\xb5\x2f\xfd", 4) == 0 ||
                      memcmp(stream->block, "\x50\x2a\x4d\x18", 4) == 0)) {
        stream->zstd = zstd_reader_new(fd);
        return stream;
    }
    if (has_magic && memcmp(stream->block, "\x1f\x8b", 2) == 0) {
        stream->gzip = gzdopen(fcntl(fd, F_DUPFD_CLOEXEC, 0), "rb");
        if (!stream->gzip)
            kg_memory_exhausted();
        gzbuffer(stream->gzip, BLOCK_BYTES / 4);
        return stream;
    }
    stream->other = archive_read_new();
    archive_read_support_filter_lz4(stream->other);
    archive_read_support_filter_xz(stream->other);
    archive_read_support_filter_bzip2(stream->other);
    archive_read_support_format_raw(stream->other);
    if (archive_read_open_fd(stream->other, fd, BLOCK_BYTES) == ARCHIVE_OK &&
        archive_read_next_header(stream->other, &entry) == ARCHIVE_OK)
        return stream;
    kg_error_set(err, "%s", failure_of(stream->other));
    kg_decompressor_free(stream);
    return NULL;
}

static ssize_t read_gzip(struct kg_decompressor *stream, struct kg_error *err)
{
    int code, size = gzread(stream->gzip, stream->block, sizeof stream->block);
    const char *failure = gzerror(stream->gzip, &code);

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

static ssize_t read_block(struct kg_decompressor *stream, const void **block, struct kg_error *err)
{
    la_int64_t offset;
    size_t size;

    *block = stream->block;
    if (stream->gzip)
        return read_gzip(stream, err);
    if (stream->zstd)
        return read_zstd(stream->zstd, (ZSTD_outBuffer){ stream->block, BLOCK_BYTES, 0 }, err);
    int code = archive_read_data_block(stream->other, block, &size, &offset);
    if (code == ARCHIVE_OK || code == ARCHIVE_EOF)
        return code == ARCHIVE_OK ? (ssize_t)size : 0;
    kg_error_set(err, "%s", failure_of(stream->other));
    return -1;
}

static void *fill_next(void *argument)
{
    struct kg_decompressor *stream = argument;
    const void *block;

    while (!stream->ended && stream->next.length < BATCH_BYTES) {
        ssize_t size = read_block(stream, &block, &stream->failure);
        if (size > 0)
            kg_buffer_append(&stream->next, block, (size_t)size);
        stream->ended = size <= 0;
        stream->failed = size < 0;
    }
    return NULL;
}

static void await_thread(struct kg_decompressor *stream)
{
    if (stream->has_thread) {
        pthread_join(stream->thread, NULL);
        stream->has_thread = false;
    }
}

ssize_t kg_decompressor_read(struct kg_decompressor *stream, const void **block,
                             struct kg_error *err)
{
    struct kg_buffer spent = stream->given;

    await_thread(stream);
    fill_next(stream); /* for the first batch, or if no thread could start */
    if (stream->next.length == 0 && stream->failed) {
        *err = stream->failure;
        return -1;
    }
    stream->given = stream->next;
    stream->next = spent;
    kg_buffer_truncate(&stream->next, 0);
    if (!stream->ended)
        stream->has_thread = pthread_create(&stream->thread, NULL, fill_next, stream) == 0;
    *block = stream->given.data;
    return (ssize_t)stream->given.length;
}

void kg_decompressor_free(struct kg_decompressor *stream)
{
    if (!stream)
        return;
    await_thread(stream);
    kg_buffer_free(&stream->given);
    kg_buffer_free(&stream->next);
    if (stream->gzip)
        gzclose(stream->gzip);
    if (stream->zstd)
        ZSTD_freeDCtx(stream->zstd->context);
    free(stream->zstd);
    archive_read_free(stream->other);
    free(stream);
}

void kg_decompressor_peek(int fd, char *start, size_t size)
{
    struct kg_error unused;
    struct kg_decompressor *stream = kg_decompressor_new(fd, &unused);
    const void *block;
    ssize_t got;

    while (stream && size > 0 && (got = read_block(stream, &block, &unused)) > 0) {
        size_t wanted = MIN((size_t)got, size);
        start = mempcpy(start, block, wanted);
        size -= wanted;
    }
    kg_decompressor_free(stream);
}
