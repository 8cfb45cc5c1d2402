#include "validators/checkers/nki_dataset/hygiene/private.h"

#include <archive.h>
#include <archive_entry.h>
#include <locale.h>
#include <string.h>
#include <unistd.h>

#include "validators/base/path.h"
#include "validators/checkers/nki_dataset/size_limits.h"
#include "validators/input/listing.h"

enum {
    BLOCK_BYTES = 64 * 1024,
    /* An archive can hold itself. Each level keeps one member in memory. */
    MAX_DEPTH = 3,
};

/* For one file with all that is nested in it, so that a small file cannot take hours. */
static const int64_t max_expanded_bytes = INT64_C(4) << 30;

struct unpacking {
    struct kg_nki_family *family;
    const char *name;
    int64_t expanded_bytes;
    int depth;
    struct kg_error err;
};

bool kg_nki_is_packed(const struct kg_buffer *content)
{
    static const struct {
        size_t offset, length;
        const char *bytes;
    } signatures[] = {
        /* These are gzip, bzip2, xz, zstd, lz4, zip, 7z, and tar as POSIX and GNU write it. */
        { 0, 3, "\x1f\x8b\x08" },     { 4, 6, "1AY&SY" },      { 0, 5, "\3757zXZ" },
        { 0, 4, "\x28\xb5\x2f\xfd" }, { 0, 4, "\x04\"M\x18" }, { 0, 4, "PK\3\4" },
        { 0, 4, "7z\xbc\xaf" },       { 257, 6, "ustar" },     { 257, 8, "ustar  " },
    };

    for (size_t i = 0; i < KG_COUNT(signatures); i++) {
        size_t offset = signatures[i].offset, length = signatures[i].length;
        if (content->length >= offset + length &&
            memcmp(content->data + offset, signatures[i].bytes, length) == 0)
            return true;
    }
    return false;
}

static struct archive *new_reader(void)
{
    struct archive *reader = kg_listing_new_reader();

    archive_read_support_format_7zip(reader);
    archive_read_support_format_empty(reader);
    archive_read_support_format_raw(reader);
    return reader;
}

static enum kg_result failure_of(struct unpacking *unpacking, struct archive *reader)
{
    const char *cause = archive_error_string(reader);
    return kg_error_set(&unpacking->err, "%s", cause ? cause : "it is damaged");
}

static enum kg_result count_expanded(struct unpacking *unpacking, int64_t bytes)
{
    if (bytes > max_expanded_bytes - unpacking->expanded_bytes)
        return kg_error_set(&unpacking->err, "it expands to more than %d GiB",
                            (int)(max_expanded_bytes >> 30));
    unpacking->expanded_bytes += bytes;
    return KG_OK;
}

/* Appends to the content until the member ends, or more than `enough` bytes are there. */
static enum kg_result read_member(struct unpacking *unpacking, struct archive *reader,
                                  size_t enough, struct kg_buffer *content)
{
    for (la_ssize_t got = 1; got > 0 && content->length <= enough; content->length += (size_t)got) {
        got = archive_read_data(reader, kg_buffer_reserve(content, BLOCK_BYTES), BLOCK_BYTES);
        if (got < 0)
            return failure_of(unpacking, reader);
        if (count_expanded(unpacking, got) != KG_OK)
            return KG_FAILED;
    }
    return KG_OK;
}

static enum kg_result scan_members(struct unpacking *unpacking, struct archive *reader,
                                   const char *folder);

static enum kg_result scan_nested(struct unpacking *unpacking, const struct kg_buffer *content,
                                  const char *member)
{
    if (unpacking->depth == MAX_DEPTH)
        return kg_error_set(&unpacking->err, "archives are nested more than %d deep", MAX_DEPTH);
    struct archive *reader = new_reader();
    unpacking->depth++;
    enum kg_result result =
        archive_read_open_memory(reader, content->data, content->length) == ARCHIVE_OK
            ? scan_members(unpacking, reader, member)
            : failure_of(unpacking, reader);
    unpacking->depth--;
    archive_read_free(reader);
    return result;
}

static enum kg_result scan_binary(struct unpacking *unpacking, struct archive *reader,
                                  const char *member, struct kg_buffer *piece)
{
    struct kg_nki_binary_scan scan = { unpacking->family, unpacking->name, .member = member };

    for (bool is_last = false; !is_last;) {
        if (read_member(unpacking, reader, KG_NKI_PIECE_BYTES, piece) != KG_OK)
            return KG_FAILED;
        is_last = piece->length <= KG_NKI_PIECE_BYTES;
        kg_nki_scan_binary_piece(&scan, piece, is_last);
    }
    return KG_OK;
}

static enum kg_result scan_member(struct unpacking *unpacking, struct archive *reader,
                                  const char *member, struct kg_buffer *content)
{
    content->length = 0;
    if (read_member(unpacking, reader, KG_NKI_SNIFFED_BYTES, content) != KG_OK)
        return KG_FAILED;
    if (!kg_nki_is_packed(content) && kg_nki_is_binary(content))
        return scan_binary(unpacking, reader, member, content);
    if (read_member(unpacking, reader, KG_NKI_MAX_FILE_BYTES, content) != KG_OK)
        return KG_FAILED;
    if (content->length > KG_NKI_MAX_FILE_BYTES)
        return kg_error_set(&unpacking->err, "it holds a file of more than %d MiB",
                            KG_NKI_MAX_FILE_BYTES >> 20);
    if (kg_nki_is_packed(content))
        return scan_nested(unpacking, content, member);
    kg_nki_scan_beyond_upstream(unpacking->family, unpacking->name, member, content);
    return KG_OK;
}

/* `folder` is the archive's place in the file, or "." for the file itself. */
static enum kg_result scan_members(struct unpacking *unpacking, struct archive *reader,
                                   const char *folder)
{
    struct kg_buffer content = { 0 };
    struct kg_arena arena = { 0 };
    struct archive_entry *entry;
    enum kg_result result = KG_OK;

    for (int code;
         result == KG_OK && (code = archive_read_next_header(reader, &entry)) != ARCHIVE_EOF;) {
        if (code != ARCHIVE_OK && code != ARCHIVE_WARN) {
            result = failure_of(unpacking, reader);
            break;
        }
        const char *own =
            archive_format(reader) == ARCHIVE_FORMAT_RAW ? NULL : archive_entry_pathname(entry);
        kg_arena_reset(&arena);
        const char *member = kg_path_join(&arena, folder, own ? own : ".");
        if (own)
            kg_nki_scan_name(unpacking->family, unpacking->name, member);
        result = scan_member(unpacking, reader, member, &content);
    }
    kg_buffer_free(&content);
    kg_arena_free(&arena);
    return result;
}

void kg_nki_scan_packed(struct kg_nki_family *family, const char *name)
{
    struct unpacking unpacking = { .family = family, .name = name, .depth = 1 };
    uint64_t size;
    int fd;

    enum kg_result result = kg_tree_open(&family->tree, name, &fd, &size, &unpacking.err);
    if (result == KG_OK) {
        /* In the C locale, libarchive drops a zip member's name that is not ASCII. */
        locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL), before = uselocale(utf8);
        struct archive *reader = new_reader();
        result = archive_read_open_fd(reader, fd, BLOCK_BYTES) == ARCHIVE_OK
                     ? scan_members(&unpacking, reader, ".")
                     : failure_of(&unpacking, reader);
        archive_read_free(reader);
        close(fd);
        uselocale(before);
        if (utf8)
            freelocale(utf8);
    }
    if (result != KG_OK)
        kg_nki_report(family, KG_NKI_UNSCANNED_TEXT, name, NULL,
                      "the file cannot be unpacked to be scanned: %s", unpacking.err.message);
}
