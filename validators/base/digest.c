#include "validators/base/digest.h"

#include <openssl/evp.h>
#include <pthread.h>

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
