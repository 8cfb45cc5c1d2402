/* Unpacking must keep to its folder and its limits, and all that it makes must be removable. */
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/fuzz/target.h"
#include "validators/base/path.h"
#include "validators/input/archive.h"
#include "validators/input/packing.h"

enum { MAX_BYTES = 1 << 20, MAX_ENTRIES = 32 };

/* This sink reads the files of even size, and takes half of those. */
static struct kg_buffer *make_room(void *text, const char *entry_name, uint64_t size)
{
    (void)entry_name;
    if (size % 2 != 0 || size > MAX_BYTES)
        return NULL;
    kg_buffer_free(text);
    kg_buffer_reserve(text, size);
    return text;
}

static bool take(void *context, const char *path)
{
    const struct kg_buffer *text = context;

    REQUIRE(kg_path_stays_below(path) && text->length <= MAX_BYTES);
    return text->length % 4 == 0;
}

static void note_change(void *context, const char *path)
{
    (void)context;
    REQUIRE(*path != '/');
}

static bool unpack(int fd, const char *folder, struct kg_arena *arena)
{
    struct kg_tree tree = { folder, ".", NULL };
    struct kg_buffer text = { 0 };
    struct kg_file_sink sink = { make_room, take, note_change, &text };
    struct kg_unpacking unpacking = { .limits = { MAX_BYTES, MAX_ENTRIES }, .sink = &sink };
    struct kg_entries entries;
    struct kg_error err;

    struct kg_writer *writer = kg_writer_new(folder, &unpacking, &err);
    REQUIRE(writer);
    bool unpacked =
        kg_archive_unpack(fd, writer, &err) == KG_OK && kg_writer_finish(writer, &err) == KG_OK;
    kg_writer_free(writer);
    kg_buffer_free(&text);
    REQUIRE(kg_tree_walk(&tree, arena, &entries, &err) == KG_OK && entries.count <= MAX_ENTRIES);
    return unpacked;
}

bool fuzz(struct bytes input, struct kg_arena *arena)
{
    const char *temporary = getenv("TMPDIR");
    char *outer = kg_path_join(arena, temporary ? temporary : "/tmp", "kernelgate-fuzz-XXXXXX");
    int fd = file_of(input);

    /* A cpio, whose headers have no checksum to stop a change, is read only when compressed. */
    if (kg_packing_of(fd) == KG_NOT_PACKED) {
        close(fd);
        fd = file_of(deflated(input, GZIP, arena));
    }
    REQUIRE(mkdtemp(outer));
    const char *inner = kg_path_join(arena, outer, "inner");
    REQUIRE(mkdir(inner, 0700) == 0);
    bool unpacked = unpack(fd, inner, arena);
    close(fd);
    kg_writer_remove(inner);
    REQUIRE(rmdir(outer) == 0);
    return unpacked;
}
