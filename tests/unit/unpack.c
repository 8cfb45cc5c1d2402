/* Usage: unpack FOLDER ARCHIVE...
 * Unpacks each archive into a numbered folder below FOLDER, and prints "ok" or why not. */
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "validators/base/process.h"
#include "validators/base/text.h"
#include "validators/input/archive.h"

static enum kg_result unpack(const char *archive, const char *folder, struct kg_error *err)
{
    struct kg_unpacking unpacking = { .limits = { KG_DEFAULT_MAX_UNPACKED_BYTES,
                                                  KG_DEFAULT_MAX_ENTRIES } };
    int fd = open(archive, O_RDONLY | O_CLOEXEC);

    mkdir(folder, 0700);
    struct kg_writer *writer = kg_writer_new(folder, &unpacking, err);
    enum kg_result result = writer ? kg_archive_unpack(fd, writer, err) : KG_FAILED;
    if (result == KG_OK)
        result = kg_writer_finish(writer, err);
    kg_writer_free(writer);
    close(fd);
    return result;
}

int main(int argc, char **argv)
{
    struct kg_arena arena = { 0 };
    struct kg_error err;

    kg_process_init();
    for (int i = 2; i < argc; i++) {
        const char *folder = kg_arena_printf(&arena, "%s/%d", argv[1], i - 2);
        bool unpacked = unpack(argv[i], folder, &err) == KG_OK;
        puts(unpacked ? "ok" : kg_text_printable(&arena, err.message));
    }
    kg_arena_free(&arena);
    return 0;
}
