/* The excerpt that `submit` sends of a host library must read as the library itself does. */
#include <string.h>
#include <unistd.h>

#include "tests/fuzz/target.h"
#include "validators/formats/binary/shared_library.h"

static bool read_bytes(struct bytes file, struct kg_arena *arena, struct kg_shared_library *library)
{
    struct kg_error err = { 0 };
    int fd = file_of(file);
    bool is_sound = kg_shared_library_read(fd, file.size, arena, library, &err) == KG_OK;

    close(fd);
    REQUIRE(is_sound || *err.message);
    return is_sound;
}

bool fuzz(struct bytes input, struct kg_arena *arena)
{
    struct kg_shared_library whole, again;
    struct kg_buffer excerpt = { 0 };

    if (!read_bytes(input, arena, &whole))
        return false;
    kg_shared_library_write(&whole, &excerpt);
    REQUIRE(read_bytes((struct bytes){ excerpt.data, excerpt.length }, arena, &again));
    kg_buffer_free(&excerpt);
    REQUIRE(again.strings_length == whole.strings_length &&
            memcmp(again.strings, whole.strings, whole.strings_length) == 0);
    REQUIRE(strcmp(kg_text_join(arena, &again.targets, ":"),
                   kg_text_join(arena, &whole.targets, ":")) == 0);
    return true;
}
