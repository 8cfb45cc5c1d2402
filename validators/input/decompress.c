#include "validators/input/decompress.h"

#include <archive.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#include "validators/base/buffer.h"

enum { BLOCK_BYTES = 256 * 1024, BATCH_BYTES = 1024 * 1024 };

/* libarchive does not check a gzip stream's CRC, so zlib reads those. */
struct kg_decompressor {
    gzFile gzip;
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

struct kg_decompressor *kg_decompressor_new(int fd, struct kg_error *err)
{
    struct kg_decompressor *stream = kg_memory_alloc(1, sizeof *stream);
    struct archive_entry *entry;

    lseek(fd, 0, SEEK_SET);
    if (pread(fd, stream->block, 2, 0) == 2 && memcmp(stream->block, "\x1f\x8b", 2) == 0) {
        stream->gzip = gzdopen(fcntl(fd, F_DUPFD_CLOEXEC, 0), "rb");
        if (!stream->gzip)
            kg_memory_exhausted();
        gzbuffer(stream->gzip, BLOCK_BYTES / 4);
        return stream;
    }
    stream->other = archive_read_new();
    archive_read_support_filter_zstd(stream->other);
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

static ssize_t read_block(struct kg_decompressor *stream, const void **block, struct kg_error *err)
{
    la_int64_t offset;
    size_t size;

    if (stream->gzip) {
        *block = stream->block;
        return read_gzip(stream, err);
    }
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

void kg_decompressor_pause(struct kg_decompressor *stream)
{
    if (stream && stream->has_thread) {
        pthread_join(stream->thread, NULL);
        stream->has_thread = false;
    }
}

ssize_t kg_decompressor_read(struct kg_decompressor *stream, const void **block,
                             struct kg_error *err)
{
    struct kg_buffer spent = stream->given;

    kg_decompressor_pause(stream);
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
    kg_decompressor_pause(stream);
    kg_buffer_free(&stream->given);
    kg_buffer_free(&stream->next);
    if (stream->gzip)
        gzclose(stream->gzip);
    archive_read_free(stream->other);
    free(stream);
}
