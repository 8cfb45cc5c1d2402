#include "validators/input/private.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

/* Sizes of records, and the places of their fields, from PKWARE's APPNOTE. */
enum { END_BYTES = 22, END_DIRECTORY = 16 };
enum { LOCATOR_BYTES = 20, LOCATOR_END64 = 8, END64_BYTES = 56, END64_DIRECTORY = 48 };
enum { LOCAL_PACKED_SIZE = 18, LOCAL_NAME_LENGTH = 26, LOCAL_EXTRA_LENGTH = 28, LOCAL_BYTES = 30 };
enum {
    ENTRY_SYSTEM = 5,
    ENTRY_METHOD = 10,
    ENTRY_CRC = 16,
    ENTRY_PACKED_SIZE = 20,
    ENTRY_SIZE = 24,
    ENTRY_NAME_LENGTH = 28,
    ENTRY_EXTRA_LENGTH = 30,
    ENTRY_COMMENT_LENGTH = 32,
    ENTRY_MODE = 40,
    ENTRY_LOCAL = 42,
    ENTRY_BYTES = 46,
};
enum { ZIP64_EXTRA = 1, UNICODE_NAME_EXTRA = 0x7075, UNIX = 3, STORED = 0 };
enum { UNICODE_NAME_CRC = 1, UNICODE_NAME = 5 };

struct records {
    uint8_t entry[ENTRY_BYTES + 2 * UINT16_MAX], local[LOCAL_BYTES + UINT16_MAX];
};

static uint64_t number(const uint8_t *bytes, size_t width)
{
    uint64_t value = 0;

    memcpy(&value, bytes, width);
    return le64toh(value);
}

static bool read_record(int fd, uint64_t offset, const char *magic, uint8_t *record, size_t size)
{
    return pread(fd, record, size, (off_t)offset) == (ssize_t)size && memcmp(record, magic, 4) == 0;
}

static bool find_directory(int fd, uint64_t *directory)
{
    uint8_t tail[LOCATOR_BYTES + END_BYTES + UINT16_MAX], end64[END64_BYTES];
    ssize_t size =
        pread(fd, tail, sizeof tail, MAX(lseek(fd, 0, SEEK_END) - (off_t)sizeof tail, 0));
    ssize_t end = size - END_BYTES;

    while (end >= 0 && memcmp(tail + end, "PK\5\6", 4) != 0)
        end--;
    if (end < 0)
        return false;
    *directory = number(tail + end + END_DIRECTORY, 4);
    if (end >= LOCATOR_BYTES &&
        read_record(fd, number(tail + end - LOCATOR_BYTES + LOCATOR_END64, 8), "PK\6\6", end64,
                    sizeof end64))
        *directory = number(end64 + END64_DIRECTORY, 8);
    return true;
}

/* The data of the directory entry's extra field with this id, or NULL. */
static const uint8_t *find_extra(const uint8_t *entry, unsigned id, size_t *size)
{
    const uint8_t *extra = entry + ENTRY_BYTES + number(entry + ENTRY_NAME_LENGTH, 2);
    size_t length = number(entry + ENTRY_EXTRA_LENGTH, 2);

    for (size_t at = 0; at + 4 <= length; at += 4 + *size) {
        *size = number(extra + at + 2, 2);
        if (number(extra + at, 2) == id && at + 4 + *size <= length)
            return extra + at + 4;
    }
    return NULL;
}

/* A field that is all ones has its value in the Zip64 extra field, after any others that are. */
static uint64_t local_offset(const uint8_t *entry)
{
    size_t size, place = 8 * (number(entry + ENTRY_SIZE, 4) == UINT32_MAX) +
                         8 * (number(entry + ENTRY_PACKED_SIZE, 4) == UINT32_MAX);
    uint64_t offset = number(entry + ENTRY_LOCAL, 4);
    const uint8_t *zip64 = find_extra(entry, ZIP64_EXTRA, &size);

    return offset == UINT32_MAX && zip64 && place + 8 <= size ? number(zip64 + place, 8) : offset;
}

/* Windows tools store a name in the local code page, and its UTF-8 form in an extra field. */
static const char *name_of(const uint8_t *entry, struct kg_arena *arena)
{
    size_t size, length = number(entry + ENTRY_NAME_LENGTH, 2);
    const uint8_t *stored = entry + ENTRY_BYTES;
    const uint8_t *unicode = find_extra(entry, UNICODE_NAME_EXTRA, &size);

    if (unicode && size > UNICODE_NAME &&
        number(unicode + UNICODE_NAME_CRC, 4) == crc32(0, stored, (uInt)length)) {
        stored = unicode + UNICODE_NAME;
        length = size - UNICODE_NAME;
    }
    char *name = kg_arena_strndup(arena, (const char *)stored, length);
    for (char *backslash = name; (backslash = strchr(backslash, '\\'));)
        *backslash = '/';
    return name;
}

/* libarchive checks the CRC of regular files only, and drops the data of other kinds. */
static bool is_valid_for_its_kind(int fd, uint64_t offset, const struct records *records)
{
    const uint8_t *entry = records->entry, *local = records->local;
    uint64_t kind = entry[ENTRY_SYSTEM] == UNIX ? number(entry + ENTRY_MODE, 2) & S_IFMT : 0;
    uint64_t size = number(entry + ENTRY_SIZE, 4),
             local_size = number(local + LOCAL_PACKED_SIZE, 4);
    uint8_t target[PATH_MAX];

    /* Zip64 keeps sizes elsewhere; a pipe is how zip marks what it read from standard input. */
    if (kind == 0 || kind == S_IFREG || kind == S_IFIFO || size == UINT32_MAX)
        return true;
    if (kind != S_IFLNK)
        return size == 0;
    if (number(entry + ENTRY_METHOD, 2) != STORED)
        return true;
    offset +=
        LOCAL_BYTES + number(local + LOCAL_NAME_LENGTH, 2) + number(local + LOCAL_EXTRA_LENGTH, 2);
    return size <= sizeof target &&
           (local_size == size || local_size == 0 || local_size == UINT32_MAX) &&
           pread(fd, target, size, (off_t)offset) == (ssize_t)size &&
           crc32(0, target, (uInt)size) == number(entry + ENTRY_CRC, 4);
}

static enum kg_result list_entries(int fd, uint64_t at, struct records *records,
                                   const struct kg_writer *writer, struct kg_arena *arena,
                                   struct kg_zip_entries *entries, struct kg_error *err)
{
    uint8_t *entry = records->entry, *local = records->local;

    while (read_record(fd, at, "PK\1\2", entry, ENTRY_BYTES)) {
        size_t length = number(entry + ENTRY_NAME_LENGTH, 2);
        size_t extra_length = number(entry + ENTRY_EXTRA_LENGTH, 2);
        if (!read_record(fd, at, "PK\1\2", entry, ENTRY_BYTES + length + extra_length))
            return kg_error_set(err, "it is damaged: the zip's directory is cut short");
        struct kg_zip_entry listed = { local_offset(entry), name_of(entry, arena) };
        const char *shown = kg_writer_show(writer, listed.name);
        if (!read_record(fd, listed.offset, "PK\3\4", local, LOCAL_BYTES + length) ||
            number(local + LOCAL_NAME_LENGTH, 2) != length ||
            memcmp(local + LOCAL_BYTES, entry + ENTRY_BYTES, length) != 0)
            return kg_error_set(
                err, "it is damaged: the zip's directory lists %s, but no entry has that name",
                shown);
        if (!is_valid_for_its_kind(fd, listed.offset, records))
            return kg_error_set(
                err, "it is damaged: the entry %s is not what the zip's directory says", shown);
        KG_PUSH(arena, entries, listed);
        if (kg_writer_require_room(writer, 0, (int64_t)entries->count, err) != KG_OK)
            return KG_FAILED;
        at += ENTRY_BYTES + length + extra_length + number(entry + ENTRY_COMMENT_LENGTH, 2);
    }
    return KG_OK;
}

static int by_offset(const void *left, const void *right)
{
    const struct kg_zip_entry *a = left, *b = right;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

enum kg_result kg_zip_list(int fd, const struct kg_writer *writer, struct kg_arena *arena,
                           struct kg_zip_entries *entries, struct kg_error *err)
{
    uint64_t directory;

    *entries = (struct kg_zip_entries){ 0 };
    if (!find_directory(fd, &directory))
        return kg_error_set(err, "it is damaged: the zip has no directory at its end");
    struct records *records = kg_memory_alloc(1, sizeof *records);
    enum kg_result result = list_entries(fd, directory, records, writer, arena, entries, err);
    free(records);
    KG_SORT(entries, by_offset);
    return result;
}
