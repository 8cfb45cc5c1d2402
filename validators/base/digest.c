#include "validators/base/digest.h"

#include <endian.h>
#include <openssl/evp.h>
#include <pthread.h>
#include <string.h>

#include "validators/base/text.h"

/* With EVP_sha256(), OpenSSL 3 would look the algorithm up for every digest, under a lock. */
static const EVP_MD *sha256;

static void fetch(void)
{
#if OPENSSL_VERSION_MAJOR >= 3
    sha256 = EVP_MD_fetch(NULL, "SHA256", NULL);
#else
    sha256 = EVP_sha256();
#endif
}

void kg_digest_load(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, fetch);
}

void kg_digest_sha256(uint8_t digest[KG_SHA256_BYTES], const void *bytes, size_t length)
{
    kg_digest_load();
    if (!EVP_Digest(bytes, length, digest, NULL, sha256, NULL))
        kg_memory_exhausted();
}

void kg_digest_sha256_hex(char hex[KG_SHA256_HEX_SIZE], const void *bytes, size_t length)
{
    uint8_t digest[KG_SHA256_BYTES];

    kg_digest_sha256(digest, bytes, length);
    kg_text_hex(hex, digest, sizeof digest);
}

uint32_t kg_digest_short(const char *text)
{
    size_t length = strlen(text);
    uint64_t hash = 1;

    for (size_t at = 0; at <= length; at += sizeof hash) {
        uint64_t word = 0;
        if (length - at >= sizeof word)
            memcpy(&word, text + at, sizeof word);
        else
            memcpy(&word, text + at, length - at);
        hash = (hash ^ le64toh(word)) * UINT64_C(0x9e3779b97f4a7c15);
        hash ^= hash >> 29;
    }
    hash = hash * UINT64_C(0x9e3779b97f4a7c15) >> 32;
    return (uint32_t)(hash > 1 ? hash : ~hash);
}
