#include "validators/base/digest.h"

#include <openssl/evp.h>

#include "validators/base/text.h"

void kg_digest_sha256(uint8_t digest[KG_SHA256_BYTES], const void *bytes, size_t length)
{
    if (!EVP_Digest(bytes, length, digest, NULL, EVP_sha256(), NULL))
        kg_memory_exhausted();
}

void kg_digest_sha256_hex(char hex[KG_SHA256_HEX_SIZE], const void *bytes, size_t length)
{
    uint8_t digest[KG_SHA256_BYTES];

    kg_digest_sha256(digest, bytes, length);
    kg_text_hex(hex, digest, sizeof digest);
}
