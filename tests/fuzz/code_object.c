/* Device code must lie inside its file, and compressing a bundle must not change its verdict. */
#include <endian.h>
#include <openssl/evp.h>
#include <string.h>
#include <unistd.h>

#include "tests/fuzz/target.h"
#include "validators/base/buffer.h"
#include "validators/checkers/device_library/arch.h"

enum { MAX_DECODED_BYTES = 1 << 20, HASH_BYTES = 8 };

static bool starts_with(struct bytes file, const char *magic)
{
    return file.size >= strlen(magic) && memcmp(file.data, magic, strlen(magic)) == 0;
}

/* Each kernel can be found, and one that a finding may be about has a name. */
static void require_kernels(const struct kg_device_code *code)
{
    for (size_t i = 0; i < code->kernels.count; i++) {
        const struct kg_kernel *kernel = &code->kernels.items[i];
        REQUIRE(kernel->parts && kg_device_code_find(code, kernel->id) == kernel);
        REQUIRE(kernel->lds_bytes == 0 || code->most_lds);
        REQUIRE(kernel->wavefront != 32 || code->first_wave32);
    }
}

static bool is_sound(struct bytes file, struct kg_arena *arena)
{
    uint64_t size = starts_with(file, "CCOB") ? MAX_DECODED_BYTES : file.size;
    struct kg_code_object object;
    struct kg_scratch scratch = { 0 };
    struct kg_error err;
    int fd = file_of(file);

    enum kg_stream_state state = kg_code_object_read(
        &(struct kg_byte_source){ fd, .size = file.size, .max_decoded = MAX_DECODED_BYTES },
        &scratch, arena, &object, &err);
    kg_arena_free(&scratch.arena);
    kg_buffer_free(&scratch.file);
    close(fd);
    if (state != KG_STREAM_OK)
        return false;
    REQUIRE(object.count > 0);
    for (size_t i = 0; i < object.count; i++) {
        REQUIRE(object.items[i].offset < size &&
                object.items[i].size <= size - object.items[i].offset);
        require_kernels(&object.items[i]);
    }
    if (!kg_arch_is_served("gfx942", &object))
        REQUIRE(*kg_arch_describe(&object, arena));
    return true;
}

/* Version 1, with zlib. */
static struct bytes compressed(struct bytes bundle, struct kg_arena *arena)
{
    struct bytes body = deflated(bundle, ZLIB, arena);
    uint32_t size = htole32((uint32_t)bundle.size);
    uint8_t digest[EVP_MAX_MD_SIZE];
    struct kg_buffer file = { 0 };

    REQUIRE(EVP_Digest(bundle.data, bundle.size, digest, NULL, EVP_md5(), NULL));
    kg_buffer_append(&file, "CCOB\1\0\0\0", 8);
    kg_buffer_append(&file, &size, sizeof size);
    kg_buffer_append(&file, digest, HASH_BYTES);
    kg_buffer_append(&file, body.data, body.size);
    struct bytes whole = { kg_arena_copy(arena, file.data, file.length), file.length };
    kg_buffer_free(&file);
    return whole;
}

bool fuzz(struct bytes input, struct kg_arena *arena)
{
    bool sound = is_sound(input, arena);

    if (starts_with(input, "__CLANG_OFFLOAD_BUNDLE__"))
        REQUIRE(sound == is_sound(compressed(input, arena), arena));
    return sound;
}
