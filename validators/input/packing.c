#include "validators/input/packing.h"

#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "validators/input/private.h"

/* A tar header has this size, with its checksum at this place. */
enum { START_BYTES = 512, TAR_CHECKSUM = 148 };

struct signature {
    size_t offset;
    const char *magic;
    enum kg_packing packing;
    const char *foreign_name;
};

static const struct signature signatures[] = {
    { 257, "ustar", .packing = KG_PACKED_TAR },
    { 0, "\x1f\x8b", .packing = KG_PACKED_ALONE },         /* gzip */
    { 0, "\x28\xb5\x2f\xfd", .packing = KG_PACKED_ALONE }, /* zstd */
    { 0, "\x50\x2a\x4d\x18", .packing = KG_PACKED_ALONE }, /* pzstd's skippable frame */
    { 0, "\3757zXZ", .packing = KG_PACKED_ALONE },         /* xz */
    { 4, "1AY&SY", .packing = KG_PACKED_ALONE },           /* bzip2 */
    { 0, "\x04\x22\x4d\x18", .packing = KG_PACKED_ALONE }, /* lz4 */
    { 0, "PK\3\4", .packing = KG_PACKED_ZIP },
    { 0, "PK\5\6", .packing = KG_PACKED_ZIP },
    /* A static library is an ar archive too. */
    { 0, "!<arch>\ndebian-binary", .packing = KG_PACKED_DEB },
    { 0, "\xed\xab\xee\xdb", .packing = KG_PACKED_RPM },
    { 0, "7z\xbc\xaf\x27\x1c", .packing = KG_PACKED_7Z },
    { 0, "Rar!\x1a\x07", KG_PACKED_FOREIGN, "RAR" },
    { 0, "LZIP\1", KG_PACKED_FOREIGN, "lzip" },
    { 0, "\x89LZO", KG_PACKED_FOREIGN, "lzop" },
    { 0, "\x1f\x9d\x90", KG_PACKED_FOREIGN, "compress (.Z)" },
    { 0, "PK\7\10PK\3\4", KG_PACKED_FOREIGN, "split zip" },
};

static const char *const compression_suffixes[] = { ".gz",   ".zst", ".zstd", ".xz", ".bz2", ".lz4",
                                                    ".lzma", ".lz",  ".lzo",  ".br", ".Z",   NULL };
static const char *const archive_suffixes[] = { ".tar",  ".tgz", ".tbz", ".tbz2", ".txz",
                                                ".tzst", ".zip", ".whl", ".deb",  ".rpm",
                                                ".7z",   ".rar", NULL };
static const char *const document_suffixes[] = { ".json", ".yaml", ".yml", NULL };
static const char *const data_suffixes[] = { ".npz",  ".pt",  ".pth", ".ckpt", ".keras",
                                             ".neff", ".jar", ".egg", ".docx", ".xlsx",
                                             ".pptx", ".odt", ".ods", ".odp",  NULL };

static const struct signature *signature_of(int fd)
{
    static const struct signature none = { .packing = KG_NOT_PACKED };
    char start[START_BYTES] = { 0 };

    if (pread(fd, start, sizeof start, 0) <= 0)
        return &none;
    /* Text that happens to spell a signature is no archive; a tar header always holds a NUL. */
    if (strnlen(start, sizeof start) == sizeof start &&
        kg_text_require_utf8(start, sizeof start, &(struct kg_error){ 0 }) == KG_OK)
        return &none;
    for (size_t i = 0; i < KG_COUNT(signatures); i++) {
        const char *magic = signatures[i].magic;
        if (memcmp(start + signatures[i].offset, magic, strlen(magic)) == 0)
            return &signatures[i];
    }
    return &none;
}

/* The oldest tar format has no signature, so the shape of its checksum field stands for one. */
static bool holds_tar_or_cpio(int fd)
{
    char start[START_BYTES + 1] = { 0 };

    kg_decompressor_peek(fd, start, START_BYTES);
    bool has_checksum =
        strspn(start + TAR_CHECKSUM, " 01234567") >= 6 && memchr(start + TAR_CHECKSUM, '\0', 8);
    bool is_ustar = memcmp(start + 257, "ustar", 5) == 0 && strlen(start) < START_BYTES;
    return has_checksum || is_ustar || memcmp(start, "07070", 5) == 0;
}

enum kg_packing kg_packing_of(int fd)
{
    enum kg_packing packing = signature_of(fd)->packing;
    return packing == KG_PACKED_ALONE && holds_tar_or_cpio(fd) ? KG_PACKED_TAR : packing;
}

enum kg_packing kg_packing_at(const struct kg_tree *tree, const char *name)
{
    struct kg_error unused;
    uint64_t size;
    int fd;

    if (kg_tree_open(tree, name, &fd, &size, &unused) != KG_OK)
        return KG_NOT_PACKED;
    enum kg_packing packing = kg_packing_of(fd);
    close(fd);
    return packing;
}

const char *kg_packing_foreign_name(int fd)
{
    return signature_of(fd)->foreign_name;
}

/* The length of whichever suffix ends the first `length` bytes of the name, or 0. */
static size_t suffix_length(const char *name, size_t length, const char *const *suffixes)
{
    for (; *suffixes; suffixes++) {
        size_t size = strlen(*suffixes);
        if (length > size && name[length - size - 1] != '/' &&
            strncasecmp(name + length - size, *suffixes, size) == 0)
            return size;
    }
    return 0;
}

size_t kg_packing_stem_length(const char *name)
{
    return strlen(name) - suffix_length(name, strlen(name), compression_suffixes);
}

bool kg_packing_names_archive(const char *name)
{
    return suffix_length(name, kg_packing_stem_length(name), archive_suffixes) > 0;
}

bool kg_packing_names_data(const char *name)
{
    return suffix_length(name, strlen(name), data_suffixes) > 0;
}

bool kg_packing_hides_files(const struct kg_tree *tree, const char *name)
{
    size_t stem = kg_packing_stem_length(name);

    if (kg_packing_names_archive(name) ||
        (name[stem] && suffix_length(name, stem, document_suffixes)))
        return true;
    if (kg_packing_names_data(name))
        return false;
    enum kg_packing packing = kg_packing_at(tree, name);
    return packing != KG_NOT_PACKED && packing != KG_PACKED_ALONE;
}
