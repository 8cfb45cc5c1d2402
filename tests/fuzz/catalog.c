/* The first byte says what kind of file the rest is. Compressing it must not change its verdict. */
#include <unistd.h>

#include "tests/fuzz/target.h"
#include "validators/checkers/device_library/content.h"

enum { MAX_DECODED_BYTES = 1 << 20 };

static void require_routes(const struct kg_mapping *mapping)
{
    for (size_t i = 0; i < mapping->count; i++) {
        REQUIRE(i == 0 || mapping->items[i - 1].first_index <= mapping->items[i].first_index);
        REQUIRE(kg_mapping_route(mapping, mapping->items[i].first_index));
    }
}

static enum kg_fault fault_of(struct bytes file, enum kg_content_kind kind, bool zlib,
                              struct kg_arena *arena)
{
    struct kg_expectation expected = { kind, zlib, .with_indices = true, .arch = "gfx942" };
    struct kg_content content;
    struct kg_error err = { 0 };
    int fd = file_of(file);

    enum kg_fault fault =
        kg_content_read(fd, file.size, &expected, MAX_DECODED_BYTES, arena, &content, &err);
    close(fd);
    if (fault == KG_FAULT_NONE) {
        REQUIRE(content.catalog.indices.count == content.catalog.solutions);
        require_routes(&content.mapping);
    } else {
        REQUIRE(*err.message);
    }
    return fault;
}

bool fuzz(struct bytes input, struct kg_arena *arena)
{
    static const enum kg_content_kind kinds[] = { KG_CONTENT_MASTER, KG_CONTENT_MAPPING,
                                                  KG_CONTENT_EXTOP, KG_CONTENT_MSGPACK };
    if (input.size < 2)
        return false;
    uint8_t choice = (uint8_t)input.data[0];
    enum kg_content_kind kind = kinds[choice % KG_COUNT(kinds)];
    bool zlib = choice / KG_COUNT(kinds) == 1;
    struct bytes file = { input.data + 1, input.size - 1 };

    enum kg_fault fault = fault_of(file, kind, zlib, arena);
    REQUIRE(zlib || fault == fault_of(deflated(file, ZLIB, arena), kind, true, arena));
    return fault == KG_FAULT_NONE;
}
