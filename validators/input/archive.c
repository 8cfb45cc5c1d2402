#include "validators/input/archive.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "validators/base/path.h"
#include "validators/base/text.h"
#include "validators/input/decompress.h"
#include "validators/input/rpm.h"
#include "validators/input/zip.h"

enum { BLOCK_BYTES = 256 * 1024, TAR_RECORD_BYTES = 512 };

/* Tar pads to a whole block, 10 kB as a rule; far more than that is a decompression bomb. */
enum { MAX_TRAILING_BYTES = 64 * 1024 * 1024 };

/* libarchive holds an entry's header in memory, and a cpio header can declare gigabytes. A tar
 * header has at most a megabyte each for its names, its attributes and its map of holes. */
enum { MAX_HEADER_BYTES = 8 * 1024 * 1024 };

/* Of a header, so much counts as the entry itself and the rest as unpacked bytes. */
enum { FREE_HEADER_BYTES = 8 * 1024 };

/* Writing an entry costs many times what reading it does. So past these the whole is held against
 * the limits before more is written. Logic files shrink 70-fold. */
enum { SURVEY_ENTRIES = 20000, SURVEY_BYTES = 64 * 1024 * 1024, SURVEY_RATIO = 200 };

struct unpack;
typedef enum kg_result unpack_fn(struct unpack *unpack, int fd);

struct unpack {
    unpack_fn *fn;
    int fd;
    bool is_survey; /* entries are only counted */
    struct archive *reader;
    struct kg_writer *writer;
    struct kg_decompressor *stream;  /* NULL when the reader has the file itself */
    const char *streamed_end;        /* of the block that the stream gave last */
    int64_t streamed, last_streamed; /* bytes in all, and in that block */
    int64_t header_limit;            /* for `streamed` while a header is read; otherwise 0 */
    struct kg_error *err;
};

static enum kg_result damaged(const struct unpack *unpack)
{
    const char *failure = archive_error_string(unpack->reader);
    return kg_error_set(unpack->err, "it is damaged: %s", failure ? failure : "cut short");
}

static enum kg_result write_all(int fd, const char *bytes, size_t size, off_t offset,
                                struct kg_error *err)
{
    while (size > 0) {
        ssize_t written = pwrite(fd, bytes, size, offset);
        if (written < 0)
            return kg_error_set(err, "writing an unpacked file: %m");
        bytes += written;
        offset += written;
        size -= (size_t)written;
    }
    return KG_OK;
}

struct block {
    int code;
    const void *bytes;
    size_t size;
    la_int64_t offset;
};

static struct block next_block(const struct unpack *unpack)
{
    struct block block = { 0 };

    do {
        block.code =
            archive_read_data_block(unpack->reader, &block.bytes, &block.size, &block.offset);
    } while (block.code == ARCHIVE_OK && block.size == 0);
    return block;
}

/* Copies the entry's data from `block` on; a negative fd discards it. The declared size is paid
 * for first: a bomb is then refused unread, and a sparse file's holes count. */
static enum kg_result copy_data(const struct unpack *unpack, struct archive_entry *entry,
                                struct block block, int fd)
{
    int64_t paid = archive_entry_size(entry) > 0 ? archive_entry_size(entry) : 0, end = 0;

    if (kg_writer_spend(unpack->writer, paid, 0, unpack->err) != KG_OK)
        return KG_FAILED;
    for (; block.code == ARCHIVE_OK; block = next_block(unpack)) {
        if (block.offset < 0 || __builtin_add_overflow(block.offset, block.size, &end))
            return damaged(unpack);
        if (end > paid && kg_writer_spend(unpack->writer, end - paid, 0, unpack->err) != KG_OK)
            return KG_FAILED;
        paid = end > paid ? end : paid;
        if (fd >= 0 && write_all(fd, block.bytes, block.size, block.offset, unpack->err) != KG_OK)
            return KG_FAILED;
    }
    /* A wrong zip CRC is only ARCHIVE_WARN. */
    if (block.code != ARCHIVE_EOF)
        return damaged(unpack);
    if (fd >= 0 && end < paid && ftruncate(fd, paid) != 0)
        return kg_error_set(unpack->err, "writing an unpacked file: %m");
    return KG_OK;
}

static enum kg_result skip_entry(const struct unpack *unpack, struct archive_entry *entry,
                                 struct block block)
{
    if (kg_writer_spend(unpack->writer, 0, 1, unpack->err) != KG_OK)
        return KG_FAILED;
    return copy_data(unpack, entry, block, -1);
}

static bool is_apple_double(const char *name, const struct block *first)
{
    return kg_text_starts_with(kg_path_name(name), "._") && first->code == ARCHIVE_OK &&
           first->size >= 4 && memcmp(first->bytes, "\x00\x05\x16\x07", 4) == 0;
}

static enum kg_result extract_entry(const struct unpack *unpack, struct archive_entry *entry)
{
    const char *name = archive_entry_pathname(entry), *same_as = archive_entry_hardlink(entry);
    mode_t type = archive_entry_filetype(entry);
    struct block first = next_block(unpack);
    int fd;

    if (!name)
        return kg_error_set(unpack->err, "an entry's name is not UTF-8");
    if ((kg_path_has_component(name, "__MACOSX") && kg_path_stays_below(name)) ||
        is_apple_double(name, &first))
        return skip_entry(unpack, entry, first);
    if (type == AE_IFLNK && archive_entry_symlink(entry))
        return kg_writer_symlink(unpack->writer, name, archive_entry_symlink(entry), unpack->err);
    if (type == AE_IFDIR)
        return kg_writer_folder(unpack->writer, name, unpack->err) == KG_OK
                   ? copy_data(unpack, entry, first, -1)
                   : KG_FAILED;
    if (type != AE_IFREG && !same_as)
        return skip_entry(unpack, entry, first);

    if (kg_writer_file(unpack->writer, name, same_as, &fd, unpack->err) != KG_OK)
        return KG_FAILED;
    enum kg_result result = copy_data(unpack, entry, first, fd);
    close(fd);
    return result;
}

/* KG_NOT_FOUND at the end. A warning is about a name's encoding, and the name is kept as bytes. */
static enum kg_result next_entry(struct unpack *unpack, struct archive_entry **entry)
{
    /* Data that was left unread would otherwise be measured as part of the next header. */
    if (archive_file_count(unpack->reader) > 0 &&
        archive_read_data_skip(unpack->reader) < ARCHIVE_WARN)
        return damaged(unpack);
    la_int64_t start = archive_filter_bytes(unpack->reader, 0);

    unpack->header_limit = start + MAX_HEADER_BYTES;
    int code = archive_read_next_header(unpack->reader, entry);
    if (unpack->streamed > unpack->header_limit)
        return kg_error_set(unpack->err, "an entry's header is longer than %d bytes",
                            MAX_HEADER_BYTES);
    unpack->header_limit = 0;
    if (code == ARCHIVE_EOF)
        return KG_NOT_FOUND;
    if (code != ARCHIVE_OK && code != ARCHIVE_WARN)
        return damaged(unpack);
    la_int64_t excess = archive_filter_bytes(unpack->reader, 0) - start - FREE_HEADER_BYTES;
    return unpack->stream && excess > 0 ? kg_writer_spend(unpack->writer, excess, 0, unpack->err)
                                        : KG_OK;
}

static enum kg_result read_from_start(struct unpack unpack)
{
    unpack.reader = archive_read_new();
    lseek(unpack.fd, 0, SEEK_SET);
    enum kg_result result = unpack.fn(&unpack, unpack.fd);
    archive_read_free(unpack.reader);
    kg_decompressor_free(unpack.stream);
    return result;
}

static enum kg_result unpack_with(unpack_fn *fn, int fd, struct kg_writer *writer,
                                  struct kg_error *err)
{
    return read_from_start((struct unpack){ fn, fd, .writer = writer, .err = err });
}

static bool looks_like_a_bomb(const struct unpack *unpack)
{
    int64_t bytes = kg_writer_spent_bytes(unpack->writer);
    struct stat file;

    return archive_file_count(unpack->reader) > SURVEY_ENTRIES ||
           (bytes > SURVEY_BYTES && fstat(unpack->fd, &file) == 0 &&
            bytes / SURVEY_RATIO > file.st_size);
}

static enum kg_result survey(const struct unpack *unpack)
{
    struct kg_writer *tally = kg_writer_twin(unpack->writer, unpack->err);

    if (!tally)
        return KG_FAILED;
    kg_decompressor_pause(unpack->stream);
    off_t offset = lseek(unpack->fd, 0, SEEK_CUR);
    enum kg_result result = read_from_start((struct unpack){
        unpack->fn, unpack->fd, .is_survey = true, .writer = tally, .err = unpack->err });
    lseek(unpack->fd, offset, SEEK_SET);
    kg_writer_free(tally);
    return result;
}

static enum kg_result take_entry(const struct unpack *unpack, struct archive_entry *entry)
{
    int64_t size = archive_entry_size(entry);

    if (unpack->is_survey)
        return kg_writer_spend(unpack->writer, size > 0 ? size : 0, 1, unpack->err);
    if (extract_entry(unpack, entry) == KG_OK)
        return KG_OK;
    return kg_error_set(unpack->err, "%s, at entry %d", unpack->err->message,
                        archive_file_count(unpack->reader));
}

static enum kg_result extract_entries(struct unpack *unpack)
{
    bool surveyed = unpack->is_survey;
    struct archive_entry *entry;
    enum kg_result result;

    while ((result = next_entry(unpack, &entry)) == KG_OK) {
        if (!surveyed && looks_like_a_bomb(unpack)) {
            surveyed = true;
            if (survey(unpack) != KG_OK)
                return KG_FAILED;
        }
        if (take_entry(unpack, entry) != KG_OK)
            return KG_FAILED;
    }
    return result == KG_NOT_FOUND ? KG_OK : KG_FAILED;
}

static la_ssize_t read_stream(struct archive *reader, void *argument, const void **block)
{
    struct unpack *unpack = argument;
    struct kg_error failure;

    if (unpack->header_limit && unpack->streamed > unpack->header_limit)
        return ARCHIVE_FATAL;
    ssize_t size = kg_decompressor_read(unpack->stream, block, &failure);
    if (size < 0)
        archive_set_error(reader, EILSEQ, "%s", failure.message);
    unpack->last_streamed = size > 0 ? size : 0;
    unpack->streamed += unpack->last_streamed;
    unpack->streamed_end = size > 0 ? (const char *)*block + size : NULL;
    return size;
}

/* Whether the last `count` bytes from the stream are zeros. */
static bool is_padding(const struct unpack *unpack, int64_t count)
{
    for (int64_t back = 1; back <= count && back <= unpack->last_streamed; back++) {
        if (unpack->streamed_end[-back])
            return false;
    }
    return true;
}

/* libarchive takes a tar that is cut between entries, or whose next header is zeroed, as whole. */
static enum kg_result verify_end(struct unpack *unpack)
{
    struct archive *reader = unpack->reader;
    la_int64_t end = archive_filter_bytes(reader, 0);
    la_int64_t marker = end - archive_read_header_position(reader);
    const void *block;
    ssize_t size;

    if ((archive_format(reader) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_TAR &&
        marker < (la_int64_t)2 * TAR_RECORD_BYTES)
        return kg_error_set(unpack->err, "it is damaged: the tar has no end marker");
    do {
        int64_t trailing = unpack->streamed - end;
        if (trailing > MAX_TRAILING_BYTES || !is_padding(unpack, trailing))
            return kg_error_set(unpack->err, "it is damaged: data goes on after its end");
    } while ((size = read_stream(reader, unpack, &block)) > 0);
    return size < 0 ? damaged(unpack) : KG_OK;
}

static enum kg_result unpack_stream(struct unpack *unpack, int fd)
{
    unpack->stream = kg_decompressor_new(fd, unpack->err);
    if (!unpack->stream)
        return kg_error_set(unpack->err, "it is damaged: %s", unpack->err->message);
    archive_read_support_format_tar(unpack->reader);
    archive_read_support_format_cpio(unpack->reader);
    if (archive_read_open(unpack->reader, unpack, NULL, read_stream, NULL) != ARCHIVE_OK)
        return kg_error_set(unpack->err, "it is damaged, or holds no tar: %s",
                            archive_error_string(unpack->reader));
    return extract_entries(unpack) == KG_OK ? verify_end(unpack) : KG_FAILED;
}

static enum kg_result unpack_zip(struct unpack *unpack, int fd)
{
    archive_read_support_format_zip_seekable(unpack->reader);
    if (archive_read_open_fd(unpack->reader, fd, BLOCK_BYTES) != ARCHIVE_OK)
        return kg_error_set(unpack->err, "it is damaged: the zip has no directory at its end");
    if (extract_entries(unpack) != KG_OK)
        return KG_FAILED;
    if (kg_zip_verify(fd, archive_file_count(unpack->reader), unpack->writer, unpack->err) != KG_OK)
        return kg_error_set(unpack->err, "it is damaged: %s", unpack->err->message);
    return KG_OK;
}

/* Reads a compressed file through, for the sake of its checksum. */
static enum kg_result verify_stream(struct unpack *unpack, int fd)
{
    const void *block;
    ssize_t size = -1;

    unpack->stream = kg_decompressor_new(fd, unpack->err);
    while (unpack->stream &&
           (size = kg_decompressor_read(unpack->stream, &block, unpack->err)) > 0) {
        if (kg_writer_spend(unpack->writer, size, 0, unpack->err) != KG_OK)
            return KG_FAILED;
    }
    return size < 0 ? kg_error_set(unpack->err, "it is damaged: %s", unpack->err->message) : KG_OK;
}

static enum kg_result unpack_part(struct unpack *unpack, struct archive_entry *entry, unpack_fn *fn)
{
    int part;

    if (kg_writer_temporary(unpack->writer, &part, unpack->err) != KG_OK)
        return KG_FAILED;
    enum kg_result result = copy_data(unpack, entry, next_block(unpack), part);
    if (result == KG_OK)
        result = unpack_with(fn, part, unpack->writer, unpack->err);
    close(part);
    return result;
}

/* A package's files are an archive of their own, in the entry whose name starts so. */
static enum kg_result unpack_package(struct unpack *unpack, int fd, const char *payload)
{
    struct archive_entry *entry;
    enum kg_result result;

    if (archive_read_open_fd(unpack->reader, fd, BLOCK_BYTES) != ARCHIVE_OK)
        return damaged(unpack);
    while ((result = next_entry(unpack, &entry)) == KG_OK) {
        const char *name = archive_entry_pathname(entry) ? archive_entry_pathname(entry) : "";
        if (kg_text_starts_with(name, payload))
            return unpack_part(unpack, entry, unpack_stream);
        if (kg_text_starts_with(name, "control.tar.") &&
            (kg_writer_spend(unpack->writer, 0, 1, unpack->err) != KG_OK ||
             unpack_part(unpack, entry, verify_stream) != KG_OK))
            return KG_FAILED;
    }
    if (result == KG_NOT_FOUND)
        return kg_error_set(unpack->err, "it is damaged: the package has no %s", payload);
    return KG_FAILED;
}

static enum kg_result unpack_deb(struct unpack *unpack, int fd)
{
    archive_read_support_format_ar(unpack->reader);
    return unpack_package(unpack, fd, "data.tar");
}

static enum kg_result unpack_rpm(struct unpack *unpack, int fd)
{
    if (kg_rpm_verify(fd, unpack->err) != KG_OK)
        return kg_error_set(unpack->err, "it is damaged: %s", unpack->err->message);
    archive_read_support_filter_rpm(unpack->reader);
    archive_read_support_format_raw(unpack->reader);
    return unpack_package(unpack, fd, "data");
}

static unpack_fn *unpacker_of(int fd)
{
    static const struct {
        size_t offset;
        const char *magic;
        unpack_fn *unpack;
    } signatures[] = {
        { 257, "ustar", unpack_stream },
        { 0, "\x1f\x8b", unpack_stream },
        { 0, "\x28\xb5\x2f\xfd", unpack_stream },
        { 0, "\x50\x2a\x4d\x18", unpack_stream }, /* pzstd starts with a skippable frame */
        { 0, "\3757zXZ", unpack_stream },
        { 4, "1AY&SY", unpack_stream }, /* bzip2 */
        { 0, "PK\3\4", unpack_zip },
        { 0, "PK\5\6", unpack_zip },
        { 0, "!<arch>\n", unpack_deb },
        { 0, "\xed\xab\xee\xdb", unpack_rpm },
    };
    char start[TAR_RECORD_BYTES] = { 0 };

    if (pread(fd, start, sizeof start, 0) <= 0)
        return NULL;
    /* Text that happens to spell a signature is no archive; a tar header always holds a NUL. */
    if (strnlen(start, sizeof start) == sizeof start &&
        kg_text_require_utf8(start, sizeof start, &(struct kg_error){ 0 }) == KG_OK)
        return NULL;
    for (size_t i = 0; i < KG_COUNT(signatures); i++) {
        const char *magic = signatures[i].magic;
        if (memcmp(start + signatures[i].offset, magic, strlen(magic)) == 0)
            return signatures[i].unpack;
    }
    return NULL;
}

bool kg_archive_recognises(int fd)
{
    return unpacker_of(fd) != NULL;
}

enum kg_result kg_archive_unpack(int fd, struct kg_writer *writer, struct kg_error *err)
{
    unpack_fn *unpack = unpacker_of(fd);

    if (!unpack)
        return kg_error_set(err, "it is not a tar, zip, .deb or .rpm archive");
    return unpack_with(unpack, fd, writer, err);
}
