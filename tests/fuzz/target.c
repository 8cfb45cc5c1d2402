#include "tests/fuzz/target.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#define ZLIB_CONST
#include <zlib.h>

#include "validators/base/process.h"

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    (void)argc, (void)argv;
    kg_process_init();
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct kg_arena arena = { 0 };

    fuzz((struct bytes){ (const char *)data, size }, &arena);
    kg_arena_free(&arena);
    return 0;
}

void fail(const char *file, int line, const char *condition)
{
    fprintf(stderr, "%s:%d: this does not hold: %s\n", file, line, condition);
    abort();
}

struct bytes next_part(struct bytes *rest, struct kg_arena *arena)
{
    size_t size = strnlen(rest->data, rest->size), taken = size + (size < rest->size);
    struct bytes part = { kg_arena_copy(arena, rest->data, size), size };

    *rest = (struct bytes){ rest->data + taken, rest->size - taken };
    return part;
}

int file_of(struct bytes content)
{
    int fd = memfd_create("input", MFD_CLOEXEC);

    REQUIRE(fd >= 0 && pwrite(fd, content.data, content.size, 0) == (ssize_t)content.size);
    return fd;
}

struct bytes deflated(struct bytes plain, enum wrapping wrapping, struct kg_arena *arena)
{
    z_stream stream = { .next_in = (const Bytef *)plain.data, .avail_in = (uInt)plain.size };

    REQUIRE(deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, wrapping, 1, Z_RLE) == Z_OK);
    stream.avail_out = (uInt)deflateBound(&stream, plain.size);
    char *packed = kg_arena_alloc(arena, stream.avail_out, 1);
    stream.next_out = (Bytef *)packed;
    REQUIRE(deflate(&stream, Z_FINISH) == Z_STREAM_END);
    deflateEnd(&stream);
    return (struct bytes){ packed, stream.total_out };
}
