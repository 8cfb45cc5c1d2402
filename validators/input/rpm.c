#include "validators/input/private.h"

#include <endian.h>
#include <openssl/evp.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "validators/base/digest.h"
#include "validators/base/text.h"

enum { LEAD_BYTES = 96, SIGNATURE_ALIGNMENT = 8, BLOCK_BYTES = 64 * 1024 };
enum { TAG_HEADER_SHA256 = 273, TAG_LONG_FILE_SIZES = 5008, TAG_PAYLOAD_DIGEST = 5092 };
enum { MAX_TAGS = 0xffff }; /* rpm's own limit */

struct header {
    off_t start, end;
    char digest[KG_SHA256_HEX_SIZE]; /* "" if it has none */
    bool has_long_sizes;             /* rpm then writes its payload in a format of its own */
};

/* A header is an introduction, an index of tags and their data, all in big-endian words. */
static bool read_header(int fd, off_t start, uint32_t digest_tag, struct header *header)
{
    struct {
        uint32_t magic, reserved, tags, data_bytes;
    } intro;
    struct {
        uint32_t tag, type, offset, count;
    } entry;

    if (pread(fd, &intro, sizeof intro, start) != sizeof intro ||
        be32toh(intro.magic) != 0x8eade801 || be32toh(intro.tags) > MAX_TAGS)
        return false;
    off_t index = start + (off_t)sizeof intro;
    off_t data = index + (off_t)(be32toh(intro.tags) * sizeof entry);
    *header = (struct header){ .start = start, .end = data + be32toh(intro.data_bytes) };
    for (; index < data; index += sizeof entry) {
        if (pread(fd, &entry, sizeof entry, index) != sizeof entry)
            return false;
        header->has_long_sizes |= be32toh(entry.tag) == TAG_LONG_FILE_SIZES;
        if (be32toh(entry.tag) == digest_tag &&
            pread(fd, header->digest, sizeof header->digest, data + be32toh(entry.offset)) < 0)
            return false;
    }
    /* A digest of another length is of another algorithm. */
    if (strnlen(header->digest, sizeof header->digest) != sizeof header->digest - 1)
        header->digest[0] = '\0';
    return true;
}

/* The digest covers the bytes up to `end`, or to the end of the file. */
static bool has_digest(int fd, off_t start, off_t end, const char *expected)
{
    uint8_t block[BLOCK_BYTES], digest[KG_SHA256_BYTES];
    char hex[KG_SHA256_HEX_SIZE];
    EVP_MD_CTX *sha256 = EVP_MD_CTX_new();

    if (!sha256 || !EVP_DigestInit_ex(sha256, EVP_sha256(), NULL))
        kg_memory_exhausted();
    for (ssize_t got; (got = pread(fd, block, MIN(end - start, BLOCK_BYTES), start)) > 0;
         start += got)
        EVP_DigestUpdate(sha256, block, (size_t)got);
    EVP_DigestFinal_ex(sha256, digest, NULL);
    EVP_MD_CTX_free(sha256);
    kg_text_hex(hex, digest, sizeof digest);
    return strcmp(hex, expected) == 0;
}

enum kg_result kg_rpm_verify(int fd, struct kg_error *err)
{
    struct header signature, package;

    if (!read_header(fd, LEAD_BYTES, TAG_HEADER_SHA256, &signature) ||
        !read_header(fd, roundup(signature.end, SIGNATURE_ALIGNMENT), TAG_PAYLOAD_DIGEST, &package))
        return kg_error_set(err, "it is damaged: the package's headers cannot be read");
    if (*signature.digest && !has_digest(fd, package.start, package.end, signature.digest))
        return kg_error_set(err, "it is damaged: the package's header does not match its digest");
    if (*package.digest && !has_digest(fd, package.end, INT64_MAX, package.digest))
        return kg_error_set(err, "it is damaged: the package's files do not match their digest");
    if (package.has_long_sizes)
        return kg_error_set(err, "it has rpm's format for files of 4 GiB or more, which kernelgate "
                                 "does not open; convert it with rpm2archive");
    return KG_OK;
}
