#include "validators/input/archive.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <locale.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "validators/base/path.h"
#include "validators/base/text.h"
#include "validators/input/packing.h"
#include "validators/input/private.h"

enum { BLOCK_BYTES = 256 * 1024, TAR_RECORD_BYTES = 512 };

/* Tar pads to a whole block, 10 kB as a rule; far more than that is a decompression bomb. */
enum { MAX_TRAILING_BYTES = 64 * 1024 * 1024 };

/* libarchive holds an entry's header in memory, and a cpio header can declare gigabytes. A tar
 * header has at most a megabyte each for its names, its attributes and its map of holes. */
enum { MAX_HEADER_BYTES = 8 * 1024 * 1024 };

/* This much of a header is free. The rest counts towards the unpacked bytes. */
enum { FREE_HEADER_BYTES = 8 * 1024 };

/* Writing an entry costs many times what reading it does. So an archive that grows past these
 * figures is first read through and held against the limits. Real logic files compress 70-fold. */
enum { SUSPECT_ENTRIES = 20000, SUSPECT_BYTES = 64 * 1024 * 1024, SUSPECT_RATIO = 200 };

struct unpack;
typedef enum kg_result unpack_fn(struct unpack *unpack, int fd);

/* Once an archive looks like a bomb, the rest of it is only counted. If that fits the limits, a
 * second pass writes it. The passes never overlap, since a zstd window can take 2 GiB. */
struct precount {
    int first_entry; /* from 1; 0 while there is no such count */
    int64_t bytes, entries;
    bool has_passed;
};

struct unpack {
    int fd;
    int64_t file_bytes;
    int64_t bytes_before; /* what the job had unpacked when this archive was opened */
    struct precount precount;
    const struct kg_zip_entries *zip; /* NULL for other formats */
    struct archive *reader;
    struct kg_writer *writer;
    struct kg_decompressor *decompressor; /* NULL when the reader has the file itself */
    const char *block_end;                /* of the block that the decompressor gave last */
    int64_t decompressed, block_bytes;    /* bytes in all, and in that block */
    int64_t header_limit;  /* for `decompressed` while a header is read; otherwise 0 */
    int64_t header_excess; /* the bytes of the last header that count as unpacked */
    struct kg_error *err;
};

static enum kg_result encrypted(const struct unpack *unpack)
{
    return kg_error_set(unpack->err, "it is encrypted; repack it without a password");
}

static enum kg_result damaged(const struct unpack *unpack)
{
    const char *failure = archive_error_string(unpack->reader);

    /* The second call crashes on a reader that has found no format. */
    if (archive_format(unpack->reader) == ARCHIVE_FORMAT_7ZIP &&
        archive_read_has_encrypted_entries(unpack->reader) > 0)
        return encrypted(unpack);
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

static bool is_only_counting(const struct unpack *unpack)
{
    return unpack->precount.first_entry && !unpack->precount.has_passed;
}

/* A package's outer layer is left out, since its payload follows and takes nearly all the time. */
static void tell_progress(const struct unpack *unpack)
{
    if (unpack->decompressor || unpack->zip ||
        archive_format(unpack->reader) == ARCHIVE_FORMAT_7ZIP)
        kg_watcher_tell(&kg_writer_unpacking(unpack->writer)->watcher,
                        is_only_counting(unpack) ? "measuring" : "unpacking",
                        (uint64_t)lseek(unpack->fd, 0, SEEK_CUR), (uint64_t)unpack->file_bytes);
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
    tell_progress(unpack);
    return block;
}

/* Copies the entry's data from `block` on; a negative fd discards it. The declared size is paid
 * for first: a bomb is then refused unread, and a sparse file's holes count. */
static enum kg_result copy_data(const struct unpack *unpack, struct archive_entry *entry,
                                struct block block, int fd)
{
    int64_t paid = archive_entry_size(entry) > 0 ? archive_entry_size(entry) : 0, end = 0;

    if (kg_writer_count(unpack->writer, paid, 0, unpack->err) != KG_OK)
        return KG_FAILED;
    for (; block.code == ARCHIVE_OK; block = next_block(unpack)) {
        if (block.offset < 0 || __builtin_add_overflow(block.offset, block.size, &end))
            return damaged(unpack);
        if (end > paid && kg_writer_count(unpack->writer, end - paid, 0, unpack->err) != KG_OK)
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

/* A sparse file has holes before its blocks and at its end. */
static void fill_hole(struct kg_buffer *text, size_t end)
{
    if (end > text->length)
        memset(text->data + text->length, 0, end - text->length);
    text->length = MAX(text->length, end);
}

/* Reads a file into the sink's buffer, which has room for its declared size. */
static enum kg_result read_data(const struct unpack *unpack, int64_t size, struct block block,
                                struct kg_buffer *text)
{
    if (kg_writer_count(unpack->writer, size, 0, unpack->err) != KG_OK)
        return KG_FAILED;
    for (; block.code == ARCHIVE_OK; block = next_block(unpack)) {
        if (block.offset < 0 || block.offset > size || block.size > (size_t)(size - block.offset))
            return kg_error_set(unpack->err, "it is damaged: a file is longer than it declares");
        fill_hole(text, (size_t)block.offset);
        memcpy(text->data + block.offset, block.bytes, block.size);
        text->length = MAX(text->length, (size_t)block.offset + block.size);
    }
    fill_hole(text, (size_t)size);
    return block.code == ARCHIVE_EOF ? KG_OK : damaged(unpack);
}

/* NULL unless the sink may take the entry, which is a regular file. */
static struct kg_buffer *room_for(const struct unpack *unpack, struct archive_entry *entry,
                                  const char *name)
{
    const struct kg_file_sink *sink = kg_writer_unpacking(unpack->writer)->sink;
    int64_t size = archive_entry_size(entry);

    if (!sink || size <= 0 || archive_entry_hardlink(entry))
        return NULL;
    return sink->make_room(sink->context, name, (uint64_t)size);
}

static enum kg_result extract_file(const struct unpack *unpack, struct archive_entry *entry,
                                   const char *name, struct block first)
{
    struct kg_buffer *text = room_for(unpack, entry, name);
    enum kg_result result;
    int fd = -1;

    if (!text) {
        result =
            kg_writer_file(unpack->writer, name, archive_entry_hardlink(entry), &fd, unpack->err);
        if (result == KG_OK)
            result = copy_data(unpack, entry, first, fd);
    } else {
        result = read_data(unpack, archive_entry_size(entry), first, text);
        if (result == KG_OK)
            result = kg_writer_offer(unpack->writer, name, &fd, unpack->err);
        if (fd >= 0)
            result = write_all(fd, text->data, text->length, 0, unpack->err);
    }
    if (fd >= 0)
        close(fd);
    return result;
}

static enum kg_result skip_entry(const struct unpack *unpack, struct archive_entry *entry,
                                 struct block block)
{
    if (kg_writer_count(unpack->writer, 0, 1, unpack->err) != KG_OK)
        return KG_FAILED;
    return copy_data(unpack, entry, block, -1);
}

static bool is_apple_double(const char *name, const struct block *first)
{
    return kg_text_starts_with(kg_path_name(name), "._") && first->code == ARCHIVE_OK &&
           first->size >= 4 && memcmp(first->bytes, "\x00\x05\x16\x07", 4) == 0;
}

static enum kg_result miscounted_zip(const struct unpack *unpack)
{
    return kg_error_set(unpack->err,
                        "it is damaged: the zip's directory and entries differ in number");
}

static enum kg_result extract_entry(const struct unpack *unpack, struct archive_entry *entry)
{
    size_t index = (size_t)archive_file_count(unpack->reader) - 1;

    if (unpack->zip && index >= unpack->zip->count)
        return miscounted_zip(unpack);
    const char *name = unpack->zip ? unpack->zip->items[index].name : archive_entry_pathname(entry);
    mode_t type = archive_entry_filetype(entry);
    struct block first = next_block(unpack);

    if (archive_entry_is_encrypted(entry))
        return encrypted(unpack);
    if (!name)
        return kg_error_set(unpack->err, "an entry has no name");
    if (unpack->zip && kg_text_ends_with(name, "/"))
        type = AE_IFDIR;
    if ((kg_path_has_component(name, "__MACOSX") && kg_path_stays_below(name)) ||
        is_apple_double(name, &first))
        return skip_entry(unpack, entry, first);
    if (type == AE_IFLNK && archive_entry_symlink(entry))
        return kg_writer_symlink(unpack->writer, name, archive_entry_symlink(entry), unpack->err);
    if (type == AE_IFDIR)
        return kg_writer_folder(unpack->writer, name, unpack->err) == KG_OK
                   ? copy_data(unpack, entry, first, -1)
                   : KG_FAILED;
    if (type != AE_IFREG && !archive_entry_hardlink(entry))
        return skip_entry(unpack, entry, first);
    return extract_file(unpack, entry, name, first);
}

/* KG_NOT_FOUND at the end. The process stays in the C locale, where libarchive warns of a name
 * beyond ASCII and keeps its bytes. In a UTF-8 locale it would compose the name's accents. */
static enum kg_result next_entry(struct unpack *unpack, struct archive_entry **entry)
{
    /* Data that was left unread would otherwise be measured as part of the next header. */
    if (archive_file_count(unpack->reader) > 0 &&
        archive_read_data_skip(unpack->reader) < ARCHIVE_WARN)
        return damaged(unpack);
    la_int64_t start = archive_filter_bytes(unpack->reader, 0);

    unpack->header_limit = start + MAX_HEADER_BYTES;
    int code = archive_read_next_header(unpack->reader, entry);
    if (unpack->decompressed > unpack->header_limit)
        return kg_error_set(unpack->err, "an entry's header is longer than %d bytes",
                            MAX_HEADER_BYTES);
    unpack->header_limit = 0;
    if (code == ARCHIVE_EOF)
        return KG_NOT_FOUND;
    if (code != ARCHIVE_OK && code != ARCHIVE_WARN)
        return damaged(unpack);
    la_int64_t excess = archive_filter_bytes(unpack->reader, 0) - start - FREE_HEADER_BYTES;
    unpack->header_excess = unpack->decompressor && excess > 0 ? excess : 0;
    return KG_OK;
}

static enum kg_result read_from_start(unpack_fn *fn, struct unpack *unpack)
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
    struct unpack first = { fd, lseek(fd, 0, SEEK_END), kg_writer_unpacking(writer)->bytes,
                            .writer = writer, .err = err };
    struct unpack second = first;
    enum kg_result result = read_from_start(fn, &first);

    if (result != KG_OK || !first.precount.first_entry)
        return result;
    second.precount = (struct precount){ first.precount.first_entry, .has_passed = true };
    return read_from_start(fn, &second);
}

/* A sound package can start with files that shrink a thousandfold. So until it has used an eighth
 * of the limit, its bytes are compared with the whole file, and not with what has been read. */
static bool looks_like_a_bomb(const struct unpack *unpack)
{
    const struct kg_unpacking *job = kg_writer_unpacking(unpack->writer);
    int64_t bytes = job->bytes - unpack->bytes_before;
    int64_t packed =
        bytes < job->limits.max_bytes / 8 ? unpack->file_bytes : lseek(unpack->fd, 0, SEEK_CUR);

    return archive_file_count(unpack->reader) > SUSPECT_ENTRIES ||
           (bytes > SUSPECT_BYTES && bytes / SUSPECT_RATIO > packed);
}

static enum kg_result count_entry(struct unpack *unpack, struct archive_entry *entry)
{
    struct precount *precount = &unpack->precount;
    int64_t size = archive_entry_size(entry) > 0 ? archive_entry_size(entry) : 0;

    tell_progress(unpack);
    if (__builtin_add_overflow(precount->bytes + unpack->header_excess, size, &precount->bytes))
        precount->bytes = INT64_MAX;
    return kg_writer_require_room(unpack->writer, precount->bytes, ++precount->entries,
                                  unpack->err);
}

static enum kg_result take_entry(struct unpack *unpack, struct archive_entry *entry)
{
    int number = archive_file_count(unpack->reader);

    if (!unpack->precount.first_entry && looks_like_a_bomb(unpack))
        unpack->precount.first_entry = number;
    if (is_only_counting(unpack))
        return count_entry(unpack, entry);
    /* The first pass has written the entries that came before the count began. */
    if (number < unpack->precount.first_entry)
        return KG_OK;
    if (kg_writer_count(unpack->writer, unpack->header_excess, 0, unpack->err) == KG_OK &&
        extract_entry(unpack, entry) == KG_OK)
        return KG_OK;
    return kg_error_set(unpack->err, "%s, at entry %d", unpack->err->message, number);
}

static enum kg_result extract_entries(struct unpack *unpack)
{
    struct archive_entry *entry = NULL;
    enum kg_result result;

    while ((result = next_entry(unpack, &entry)) == KG_OK) {
        if (take_entry(unpack, entry) != KG_OK)
            return KG_FAILED;
    }
    return result == KG_NOT_FOUND ? KG_OK : KG_FAILED;
}

static la_ssize_t read_decompressed(struct archive *reader, void *argument, const void **block)
{
    struct unpack *unpack = argument;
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
static bool is_padding(const struct unpack *unpack, int64_t count)
{
    for (int64_t back = 1; back <= count && back <= unpack->block_bytes; back++) {
        if (unpack->block_end[-back])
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
        int64_t trailing = unpack->decompressed - end;
        if (trailing > MAX_TRAILING_BYTES || !is_padding(unpack, trailing))
            return kg_error_set(unpack->err, "it is damaged: data goes on after its end");
    } while ((size = read_decompressed(reader, unpack, &block)) > 0);
    return size < 0 ? damaged(unpack) : KG_OK;
}

static enum kg_result unpack_tar(struct unpack *unpack, int fd)
{
    unpack->decompressor = kg_decompressor_new(fd, unpack->err);
    if (!unpack->decompressor)
        return kg_error_set(unpack->err, "it is damaged: %s", unpack->err->message);
    archive_read_support_format_tar(unpack->reader);
    archive_read_support_format_cpio(unpack->reader);
    if (archive_read_open(unpack->reader, unpack, NULL, read_decompressed, NULL) != ARCHIVE_OK)
        return kg_error_set(unpack->err, "it is damaged, or holds no tar: %s",
                            archive_error_string(unpack->reader));
    return extract_entries(unpack) == KG_OK ? verify_end(unpack) : KG_FAILED;
}

static enum kg_result extract_zip(struct unpack *unpack, int fd)
{
    lseek(fd, 0, SEEK_SET);
    archive_read_support_format_zip_seekable(unpack->reader);
    if (archive_read_open_fd(unpack->reader, fd, BLOCK_BYTES) != ARCHIVE_OK)
        return kg_error_set(unpack->err, "it is damaged: the zip has no directory at its end");
    if (extract_entries(unpack) != KG_OK)
        return KG_FAILED;
    return (size_t)archive_file_count(unpack->reader) == unpack->zip->count
               ? KG_OK
               : miscounted_zip(unpack);
}

static enum kg_result unpack_zip(struct unpack *unpack, int fd)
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
static enum kg_result unpack_7z(struct unpack *unpack, int fd)
{
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL), before = uselocale(utf8);

    archive_read_support_format_7zip(unpack->reader);
    enum kg_result result = archive_read_open_fd(unpack->reader, fd, BLOCK_BYTES) == ARCHIVE_OK
                                ? extract_entries(unpack)
                                : damaged(unpack);
    uselocale(before);
    if (utf8)
        freelocale(utf8);
    return result;
}

enum kg_result kg_archive_expand(int fd, int to, struct kg_writer *writer, struct kg_error *err)
{
    struct unpack unpack = { fd, lseek(fd, 0, SEEK_END), .writer = writer };
    enum kg_result result = KG_OK;
    const void *block;
    ssize_t size = -1;

    unpack.decompressor = kg_decompressor_new(fd, err);
    for (off_t offset = 0; result == KG_OK && unpack.decompressor &&
                           (size = kg_decompressor_read(unpack.decompressor, &block, err)) > 0;
         offset += size) {
        result = kg_writer_count(writer, size, 0, err);
        if (result == KG_OK && to >= 0) {
            result = write_all(to, block, (size_t)size, offset, err);
            tell_progress(&unpack);
        }
    }
    kg_decompressor_free(unpack.decompressor);
    if (size < 0)
        return kg_error_set(err, "it is damaged, or cannot be decompressed: %s", err->message);
    return result;
}

/* Reads a compressed file through, for the sake of its checksum. */
static enum kg_result verify_checksum(struct unpack *unpack, int fd)
{
    return kg_archive_expand(fd, -1, unpack->writer, unpack->err);
}

static enum kg_result unpack_member(struct unpack *unpack, struct archive_entry *entry,
                                    unpack_fn *fn)
{
    int member;

    if (kg_writer_temporary(unpack->writer, &member, unpack->err) != KG_OK)
        return KG_FAILED;
    enum kg_result result = copy_data(unpack, entry, next_block(unpack), member);
    if (result == KG_OK)
        result = unpack_with(fn, member, unpack->writer, unpack->err);
    close(member);
    return result;
}

/* A package's files are an archive of their own, in the entry whose name starts so. */
static enum kg_result unpack_package(struct unpack *unpack, int fd, const char *payload)
{
    struct archive_entry *entry = NULL;
    enum kg_result result;

    if (archive_read_open_fd(unpack->reader, fd, BLOCK_BYTES) != ARCHIVE_OK)
        return damaged(unpack);
    while ((result = next_entry(unpack, &entry)) == KG_OK) {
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

static enum kg_result unpack_deb(struct unpack *unpack, int fd)
{
    archive_read_support_format_ar(unpack->reader);
    return unpack_package(unpack, fd, "data.tar");
}

static enum kg_result unpack_rpm(struct unpack *unpack, int fd)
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
