#ifndef KG_BASE_DIGEST_H
#define KG_BASE_DIGEST_H

#include "validators/base/memory.h"

enum { KG_SHA256_BYTES = 32, KG_SHA256_HEX_SIZE = 2 * KG_SHA256_BYTES + 1 };

/* Starts OpenSSL, which reads files and takes milliseconds. Otherwise the first digest does. */
void kg_digest_load(void);

void kg_digest_sha256(uint8_t digest[KG_SHA256_BYTES], const void *bytes, size_t length);
void kg_digest_sha256_hex(char hex[KG_SHA256_HEX_SIZE], const void *bytes, size_t length);

/* A quick hash of a name, above 1. It is stored, so it must be the same in every release. */
uint32_t kg_digest_short(const char *text);

#endif
