#include "validators/input/zip.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

/* Sizes of records, and the places of their fields, from PKWARE's APPNOTE. */
enum { END_BYTES = 22, END_DIRECTORY = 16 };
enum { LOCATOR_BYTES = 20, LOCATOR_END64 = 8, END64_BYTES = 56, END64_DIRECTORY = 48 };
enum { LOCAL_BYTES = 30, LOCAL_NAME_LENGTH = 26 };
enum {
    ENTRY_PACKED_SIZE = 20,
    ENTRY_SIZE = 24,
    ENTRY_NAME_LENGTH = 28,
    ENTRY_EXTRA_LENGTH = 30,
    ENTRY_COMMENT_LENGTH = 32,
    ENTRY_LOCAL = 42,
    ENTRY_BYTES = 46,
};
enum { ZIP64_EXTRA = 1 };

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

/* A field that is all ones has its value in the Zip64 extra field, after any others that are. */
static uint64_t local_offset(const uint8_t *entry, const uint8_t *extra, size_t extra_length)
{
    size_t place = 4 + 8 * (number(entry + ENTRY_SIZE, 4) == UINT32_MAX) +
                   8 * (number(entry + ENTRY_PACKED_SIZE, 4) == UINT32_MAX);
    uint64_t offset = number(entry + ENTRY_LOCAL, 4);

    for (size_t at = 0; offset == UINT32_MAX && at + place + 8 <= extra_length;
         at += 4 + number(extra + at + 2, 2)) {
        if (number(extra + at, 2) == ZIP64_EXTRA)
            return number(extra + at + place, 8);
    }
    return offset;
}

static enum kg_result verify_entries(int fd, uint64_t at, struct records *records,
                                     struct kg_error *err)
{
    uint8_t *entry = records->entry, *local = records->local, *name = entry + ENTRY_BYTES;

    while (read_record(fd, at, "PK\1\2", entry, ENTRY_BYTES)) {
        size_t length = number(entry + ENTRY_NAME_LENGTH, 2);
        size_t extra_length = number(entry + ENTRY_EXTRA_LENGTH, 2);
        if (!read_record(fd, at, "PK\1\2", entry, ENTRY_BYTES + length + extra_length))
            return kg_error_set(err, "the zip's directory is cut short");
        if (!read_record(fd, local_offset(entry, name + length, extra_length), "PK\3\4", local,
                         LOCAL_BYTES + length) ||
            number(local + LOCAL_NAME_LENGTH, 2) != length ||
            memcmp(local + LOCAL_BYTES, name, length) != 0)
            return kg_error_set(err, "the zip's directory lists %.*s, but no entry has that name",
                                (int)length, name);
        at += ENTRY_BYTES + length + extra_length + number(entry + ENTRY_COMMENT_LENGTH, 2);
    }
    return KG_OK;
}

enum kg_result kg_zip_verify_names(int fd, struct kg_error *err)
{
    uint64_t directory;

    if (!find_directory(fd, &directory))
        return kg_error_set(err, "the zip has no directory at its end");
    struct records *records = kg_memory_alloc(1, sizeof *records);
    enum kg_result result = verify_entries(fd, directory, records, err);
    free(records);
    return result;
}
