#include "validators/input/archive.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <locale.h>
#include <string.h>
#include <unistd.h>

#include "validators/base/text.h"
#include "validators/input/extract.h"
#include "validators/input/packing.h"
#include "validators/input/private.h"

enum { BLOCK_BYTES = 256 * 1024, TAR_RECORD_BYTES = 512 };

/* Tar pads to a whole block, 10 kB as a rule; far more than that is a decompression bomb. */
enum { MAX_TRAILING_BYTES = 64 * 1024 * 1024 };

typedef enum kg_result unpack_fn(struct kg_extraction *unpack, int fd);

static enum kg_result read_from_start(unpack_fn *fn, struct kg_extraction *unpack)
{
    unpack->reader = archive_read_new();
    lseek(unpack->fd, 0, SEEK_SET);
    enum kg_result result = fn(unpack, unpack->fd);
    archive_read_free(unpack->reader);
    kg_decompressor_free(unpack->decompressor);
    return result;
}

static enum kg_result unpack_with(unpack_fn *fn, int fd, struct kg_writer *writer,
                                  struct kg_error *err)
{
    struct kg_extraction first = { fd, lseek(fd, 0, SEEK_END), kg_writer_unpacking(writer)->bytes,
                                   .writer = writer, .err = err };
    struct kg_extraction second = first;
    enum kg_result result = read_from_start(fn, &first);

    if (result != KG_OK || !first.precount.first_entry)
        return result;
    second.precount = (struct kg_precount){ first.precount.first_entry, .has_passed = true };
    return read_from_start(fn, &second);
}

static la_ssize_t read_decompressed(struct archive *reader, void *argument, const void **block)
{
    struct kg_extraction *unpack = argument;
    struct kg_error failure;

    if (unpack->header_limit && unpack->decompressed > unpack->header_limit)
        return ARCHIVE_FATAL;
    ssize_t size = kg_decompressor_read(unpack->decompressor, block, &failure);
    if (size < 0)
        archive_set_error(reader, EILSEQ, "%s", failure.message);
    unpack->block_bytes = size > 0 ? size : 0;
    unpack->decompressed += unpack->block_bytes;
    unpack->block_end = size > 0 ? (const char *)*block + size : NULL;
    return size;
}

/* Whether the last `count` bytes from the decompressor are zeros. */
static bool is_padding(const struct kg_extraction *unpack, int64_t count)
{
    for (int64_t back = 1; back <= count && back <= unpack->block_bytes; back++) {
        if (unpack->block_end[-back])
            return false;
    }
    return true;
}

/* libarchive takes a tar that is cut between entries, or whose next header is zeroed, as whole. */
static enum kg_result verify_end(struct kg_extraction *unpack)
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
        int64_t trailing = unpack->decompressed - end;
        if (trailing > MAX_TRAILING_BYTES || !is_padding(unpack, trailing))
            return kg_error_set(unpack->err, "it is damaged: data goes on after its end");
    } while ((size = read_decompressed(reader, unpack, &block)) > 0);
    return size < 0 ? kg_extract_damaged(unpack) : KG_OK;
}

static enum kg_result unpack_tar(struct kg_extraction *unpack, int fd)
{
    unpack->decompressor = kg_decompressor_new(fd, unpack->err);
    if (!unpack->decompressor)
        return kg_error_set(unpack->err, "it is damaged: %s", unpack->err->message);
    archive_read_support_format_tar(unpack->reader);
    archive_read_support_format_cpio(unpack->reader);
    if (archive_read_open(unpack->reader, unpack, NULL, read_decompressed, NULL) != ARCHIVE_OK)
        return kg_error_set(unpack->err, "it is damaged, or holds no tar: %s",
                            archive_error_string(unpack->reader));
    return kg_extract_all(unpack) == KG_OK ? verify_end(unpack) : KG_FAILED;
}

static enum kg_result extract_zip(struct kg_extraction *unpack, int fd)
{
    lseek(fd, 0, SEEK_SET);
    archive_read_support_format_zip_seekable(unpack->reader);
    if (archive_read_open_fd(unpack->reader, fd, BLOCK_BYTES) != ARCHIVE_OK)
        return kg_error_set(unpack->err, "it is damaged: the zip has no directory at its end");
    if (kg_extract_all(unpack) != KG_OK)
        return KG_FAILED;
    return (size_t)archive_file_count(unpack->reader) == unpack->zip->count
               ? KG_OK
               : kg_extract_miscounted_zip(unpack);
}

static enum kg_result unpack_zip(struct kg_extraction *unpack, int fd)
{
    struct kg_arena arena = { 0 };
    struct kg_zip_entries entries;
    enum kg_result result = kg_zip_list(fd, unpack->writer, &arena, &entries, unpack->err);

    unpack->zip = &entries;
    if (result == KG_OK)
        result = extract_zip(unpack, fd);
    unpack->zip = NULL;
    kg_arena_free(&arena);
    return result;
}

/* A 7z has its names in UTF-16, which libarchive gives only in the thread's own encoding. */
static enum kg_result unpack_7z(struct kg_extraction *unpack, int fd)
{
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL), before = uselocale(utf8);

    archive_read_support_format_7zip(unpack->reader);
    enum kg_result result = archive_read_open_fd(unpack->reader, fd, BLOCK_BYTES) == ARCHIVE_OK
                                ? kg_extract_all(unpack)
                                : kg_extract_damaged(unpack);
    uselocale(before);
    if (utf8)
        freelocale(utf8);
    return result;
}

enum kg_result kg_archive_expand(int fd, int to, struct kg_writer *writer, struct kg_error *err)
{
    struct kg_extraction unpack = { fd, lseek(fd, 0, SEEK_END), .writer = writer };
    enum kg_result result = KG_OK;
    const void *block;
    ssize_t size = -1;

    unpack.decompressor = kg_decompressor_new(fd, err);
    for (off_t offset = 0; result == KG_OK && unpack.decompressor &&
                           (size = kg_decompressor_read(unpack.decompressor, &block, err)) > 0;
         offset += size) {
        result = kg_writer_count(writer, size, 0, err);
        if (result == KG_OK && to >= 0) {
            result = kg_extract_write(to, block, (size_t)size, offset, err);
            kg_extract_tell_progress(&unpack);
        }
    }
    kg_decompressor_free(unpack.decompressor);
    if (size < 0)
        return kg_error_set(err, "it is damaged, or cannot be decompressed: %s", err->message);
    return result;
}

/* Reads a compressed file through, for the sake of its checksum. */
static enum kg_result verify_checksum(struct kg_extraction *unpack, int fd)
{
    return kg_archive_expand(fd, -1, unpack->writer, unpack->err);
}

static enum kg_result unpack_member(struct kg_extraction *unpack, struct archive_entry *entry,
                                    unpack_fn *fn)
{
    int member;

    if (kg_writer_temporary(unpack->writer, &member, unpack->err) != KG_OK)
        return KG_FAILED;
    enum kg_result result = kg_extract_data(unpack, entry, member);
    if (result == KG_OK)
        result = unpack_with(fn, member, unpack->writer, unpack->err);
    close(member);
    return result;
}

/* A package's files are an archive of their own, in the entry whose name starts so. */
static enum kg_result unpack_package(struct kg_extraction *unpack, int fd, const char *payload)
{
    struct archive_entry *entry = NULL;
    enum kg_result result;

    if (archive_read_open_fd(unpack->reader, fd, BLOCK_BYTES) != ARCHIVE_OK)
        return kg_extract_damaged(unpack);
    while ((result = kg_extract_next(unpack, &entry)) == KG_OK) {
        const char *name = archive_entry_pathname(entry) ? archive_entry_pathname(entry) : "";
        if (kg_text_starts_with(name, payload))
            return unpack_member(unpack, entry, unpack_tar);
        if (kg_text_starts_with(name, "control.tar.") &&
            (kg_writer_count(unpack->writer, 0, 1, unpack->err) != KG_OK ||
             unpack_member(unpack, entry, verify_checksum) != KG_OK))
            return KG_FAILED;
    }
    if (result == KG_NOT_FOUND)
        return kg_error_set(unpack->err, "it is damaged: the package has no %s", payload);
    return KG_FAILED;
}

static enum kg_result unpack_deb(struct kg_extraction *unpack, int fd)
{
    archive_read_support_format_ar(unpack->reader);
    return unpack_package(unpack, fd, "data.tar");
}

static enum kg_result unpack_rpm(struct kg_extraction *unpack, int fd)
{
    if (kg_rpm_verify(fd, unpack->err) != KG_OK)
        return KG_FAILED;
    archive_read_support_filter_rpm(unpack->reader);
    archive_read_support_format_raw(unpack->reader);
    return unpack_package(unpack, fd, "data");
}

enum kg_result kg_archive_unpack(int fd, struct kg_writer *writer, struct kg_error *err)
{
    static unpack_fn *const unpackers[KG_PACKED_FOREIGN] = { [KG_PACKED_TAR] = unpack_tar,
                                                             [KG_PACKED_ZIP] = unpack_zip,
                                                             [KG_PACKED_7Z] = unpack_7z,
                                                             [KG_PACKED_DEB] = unpack_deb,
                                                             [KG_PACKED_RPM] = unpack_rpm };
    enum kg_packing packing = kg_packing_of(fd);

    if (packing == KG_PACKED_FOREIGN)
        return kg_error_set(err,
                            "it is in %s format, which kernelgate does not open; repack it as "
                            "a tar or a zip",
                            kg_packing_foreign_name(fd));
    if (!unpackers[packing])
        return kg_error_set(err, "it is not a tar, zip, 7z, .deb or .rpm archive");
    return unpack_with(unpackers[packing], fd, writer, err);
}

enum kg_result kg_archive_read_compressed(int fd, size_t max_bytes, struct kg_buffer *content,
                                          struct kg_error *err)
{
    struct kg_decompressor *decompressor = kg_decompressor_new(fd, err);
    const void *block;
    ssize_t size = 1;

    if (!decompressor)
        return KG_FAILED;
    while (content->length <= max_bytes &&
           (size = kg_decompressor_read(decompressor, &block, err)) > 0)
        kg_buffer_append(content, block, (size_t)size);
    kg_decompressor_free(decompressor);
    if (size > 0)
        return kg_error_set(err, "it holds over %zu MiB, which is the limit", max_bytes >> 20);
    return size == 0 ? KG_OK : KG_FAILED;
}
