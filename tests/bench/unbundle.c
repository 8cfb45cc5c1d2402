/* Usage: unbundle FILE...   Only decompresses and hashes zstd bundles: the least that a check of
 * them can cost. */
#include <openssl/evp.h>
#include <stdio.h>
#include <string.h>
#include <zstd.h>

static int unbundle(FILE *file, ZSTD_DStream *zstd, EVP_MD_CTX *md5)
{
    static const long header_bytes[] = { [1] = 20, [2] = 24, [3] = 32 };
    static unsigned char packed[1 << 16], plain[1 << 16];
    unsigned char header[32], digest[EVP_MAX_MD_SIZE];

    if (!fread(header, sizeof header, 1, file) || memcmp(header, "CCOB", 4) != 0)
        return 0;
    if (header[4] < 1 || header[4] > 3 || fseek(file, header_bytes[header[4]], SEEK_SET) != 0)
        return 1;
    EVP_DigestInit_ex(md5, EVP_md5(), NULL);
    ZSTD_inBuffer input = { packed, 0, 0 };
    for (size_t left = 1; left != 0;) {
        ZSTD_outBuffer output = { plain, sizeof plain, 0 };
        if (input.pos == input.size)
            input = (ZSTD_inBuffer){ packed, fread(packed, 1, sizeof packed, file), 0 };
        left = ZSTD_decompressStream(zstd, &output, &input);
        if (ZSTD_isError(left))
            return 1;
        EVP_DigestUpdate(md5, plain, output.pos);
    }
    EVP_DigestFinal_ex(md5, digest, NULL);
    return memcmp(digest, header + header_bytes[header[4]] - 8, 8) != 0;
}

int main(int argc, char **argv)
{
    ZSTD_DStream *zstd = ZSTD_createDStream();
    EVP_MD_CTX *md5 = EVP_MD_CTX_new();
    int status = 0;

    for (int i = 1; i < argc && status == 0; i++) {
        FILE *file = fopen(argv[i], "rb");
        status = !file || unbundle(file, zstd, md5);
        if (file)
            fclose(file);
    }
    ZSTD_freeDStream(zstd);
    EVP_MD_CTX_free(md5);
    return status ? 2 : 0;
}
