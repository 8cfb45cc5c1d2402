#include "validators/input/extract.h"

#include <archive_entry.h>
#include <errno.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "validators/base/path.h"
#include "validators/base/text.h"

/* libarchive holds an entry's header in memory, and a cpio header can declare gigabytes. A tar
 * header has at most a megabyte each for its names, its attributes and its map of holes. */
enum { MAX_HEADER_BYTES = 8 * 1024 * 1024 };

/* This much of a header is free. The rest counts towards the unpacked bytes. */
enum { FREE_HEADER_BYTES = 8 * 1024 };

/* Writing an entry costs many times what reading it does. So an archive that grows past these
 * figures is first read through and held against the limits. Real logic files compress 70-fold. */
enum { SUSPECT_ENTRIES = 20000, SUSPECT_BYTES = 64 * 1024 * 1024, SUSPECT_RATIO = 200 };

static enum kg_result encrypted(const struct kg_extraction *unpack)
{
    return kg_error_set(unpack->err, "it is encrypted; repack it without a password");
}

enum kg_result kg_extract_damaged(const struct kg_extraction *unpack)
{
    const char *failure = archive_error_string(unpack->reader);

    /* The second call crashes on a reader that has found no format. */
    if (archive_format(unpack->reader) == ARCHIVE_FORMAT_7ZIP &&
        archive_read_has_encrypted_entries(unpack->reader) > 0)
        return encrypted(unpack);
    return kg_error_set(unpack->err, "it is damaged: %s", failure ? failure : "cut short");
}

enum kg_result kg_extract_write(int fd, const char *bytes, size_t size, off_t offset,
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

static bool is_only_counting(const struct kg_extraction *unpack)
{
    return unpack->precount.first_entry && !unpack->precount.has_passed;
}

/* A package's outer layer is left out, since its payload follows and takes nearly all the time. */
void kg_extract_tell_progress(const struct kg_extraction *unpack)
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

static struct block next_block(const struct kg_extraction *unpack)
{
    struct block block = { 0 };

    do {
        block.code =
            archive_read_data_block(unpack->reader, &block.bytes, &block.size, &block.offset);
    } while (block.code == ARCHIVE_OK && block.size == 0);
    kg_extract_tell_progress(unpack);
    return block;
}

/* Copies the entry's data from `block` on; a negative fd discards it. The declared size is paid
 * for first: a bomb is then refused unread, and a sparse file's holes count. */
static enum kg_result copy_data(const struct kg_extraction *unpack, struct archive_entry *entry,
                                struct block block, int fd)
{
    int64_t paid = archive_entry_size(entry) > 0 ? archive_entry_size(entry) : 0, end = 0;

    if (kg_writer_count(unpack->writer, paid, 0, unpack->err) != KG_OK)
        return KG_FAILED;
    for (; block.code == ARCHIVE_OK; block = next_block(unpack)) {
        if (block.offset < 0 || __builtin_add_overflow(block.offset, block.size, &end))
            return kg_extract_damaged(unpack);
        if (end > paid && kg_writer_count(unpack->writer, end - paid, 0, unpack->err) != KG_OK)
            return KG_FAILED;
        paid = end > paid ? end : paid;
        if (fd >= 0 &&
            kg_extract_write(fd, block.bytes, block.size, block.offset, unpack->err) != KG_OK)
            return KG_FAILED;
    }
    /* A wrong zip CRC is only ARCHIVE_WARN. */
    if (block.code != ARCHIVE_EOF)
        return kg_extract_damaged(unpack);
    if (fd >= 0 && end < paid && ftruncate(fd, paid) != 0)
        return kg_error_set(unpack->err, "writing an unpacked file: %m");
    return KG_OK;
}

enum kg_result kg_extract_data(const struct kg_extraction *unpack, struct archive_entry *entry,
                               int to)
{
    return copy_data(unpack, entry, next_block(unpack), to);
}

/* A sparse file has holes before its blocks and at its end. */
static void fill_hole(struct kg_buffer *text, size_t end)
{
    if (end > text->length)
        memset(text->data + text->length, 0, end - text->length);
    text->length = MAX(text->length, end);
}

/* Reads a file into the sink's buffer, which has room for its declared size. */
static enum kg_result read_data(const struct kg_extraction *unpack, int64_t size,
                                struct block block, struct kg_buffer *text)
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
    return block.code == ARCHIVE_EOF ? KG_OK : kg_extract_damaged(unpack);
}

/* NULL unless the sink may take the entry, which is a regular file. */
static struct kg_buffer *room_for(const struct kg_extraction *unpack, struct archive_entry *entry,
                                  const char *name)
{
    const struct kg_file_sink *sink = kg_writer_unpacking(unpack->writer)->sink;
    int64_t size = archive_entry_size(entry);

    if (!sink || size <= 0 || archive_entry_hardlink(entry))
        return NULL;
    return sink->make_room(sink->context, name, (uint64_t)size);
}

static enum kg_result extract_file(const struct kg_extraction *unpack, struct archive_entry *entry,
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
            result = kg_extract_write(fd, text->data, text->length, 0, unpack->err);
    }
    if (fd >= 0)
        close(fd);
    return result;
}

static enum kg_result skip_entry(const struct kg_extraction *unpack, struct archive_entry *entry,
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

enum kg_result kg_extract_miscounted_zip(const struct kg_extraction *unpack)
{
    return kg_error_set(unpack->err,
                        "it is damaged: the zip's directory and entries differ in number");
}

static enum kg_result extract_entry(const struct kg_extraction *unpack, struct archive_entry *entry)
{
    size_t index = (size_t)archive_file_count(unpack->reader) - 1;

    if (unpack->zip && index >= unpack->zip->count)
        return kg_extract_miscounted_zip(unpack);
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
enum kg_result kg_extract_next(struct kg_extraction *unpack, struct archive_entry **entry)
{
    /* Data that was left unread would otherwise be measured as part of the next header. */
    if (archive_file_count(unpack->reader) > 0 &&
        archive_read_data_skip(unpack->reader) < ARCHIVE_WARN)
        return kg_extract_damaged(unpack);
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
        return kg_extract_damaged(unpack);
    la_int64_t excess = archive_filter_bytes(unpack->reader, 0) - start - FREE_HEADER_BYTES;
    unpack->header_excess = unpack->decompressor && excess > 0 ? excess : 0;
    return KG_OK;
}

/* A sound package can start with files that shrink a thousandfold. So until it has used an eighth
 * of the limit, its bytes are compared with the whole file, and not with what has been read. */
static bool looks_like_a_bomb(const struct kg_extraction *unpack)
{
    const struct kg_unpacking *job = kg_writer_unpacking(unpack->writer);
    int64_t bytes = job->bytes - unpack->bytes_before;
    int64_t packed =
        bytes < job->limits.max_bytes / 8 ? unpack->file_bytes : lseek(unpack->fd, 0, SEEK_CUR);

    return archive_file_count(unpack->reader) > SUSPECT_ENTRIES ||
           (bytes > SUSPECT_BYTES && bytes / SUSPECT_RATIO > packed);
}

static enum kg_result count_entry(struct kg_extraction *unpack, struct archive_entry *entry)
{
    struct kg_precount *precount = &unpack->precount;
    int64_t size = archive_entry_size(entry) > 0 ? archive_entry_size(entry) : 0;

    kg_extract_tell_progress(unpack);
    if (__builtin_add_overflow(precount->bytes + unpack->header_excess, size, &precount->bytes))
        precount->bytes = INT64_MAX;
    return kg_writer_require_room(unpack->writer, precount->bytes, ++precount->entries,
                                  unpack->err);
}

static enum kg_result take_entry(struct kg_extraction *unpack, struct archive_entry *entry)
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

enum kg_result kg_extract_all(struct kg_extraction *unpack)
{
    struct archive_entry *entry = NULL;
    enum kg_result result;

    while ((result = kg_extract_next(unpack, &entry)) == KG_OK) {
        if (take_entry(unpack, entry) != KG_OK)
            return KG_FAILED;
    }
    return result == KG_NOT_FOUND ? KG_OK : KG_FAILED;
}
