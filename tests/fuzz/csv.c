/* Each record of the solution index must be a whole row, or say why it is none. */
#include <string.h>
#include <unistd.h>

#include "tests/fuzz/target.h"
#include "validators/checkers/device_library/index/csv.h"

static bool is_text(const char *text)
{
    return text && kg_text_require_utf8(text, strlen(text), &(struct kg_error){ 0 }) == KG_OK;
}

bool fuzz(struct bytes input, struct kg_arena *arena)
{
    struct kg_byte_source source = { .fd = file_of(input), .size = input.size };
    struct kg_index_csv table;
    struct kg_stream stream;
    struct kg_error err;

    kg_stream_open(&stream, &source);
    enum kg_result result = kg_index_read_csv(&stream, arena, &table, &err);
    kg_stream_close(&stream);
    close(source.fd);
    REQUIRE(stream.state == KG_STREAM_OK);
    for (size_t i = 0; result == KG_OK && i < table.records.count; i++) {
        const struct kg_index_record *record = &table.records.items[i];
        REQUIRE(record->line > (i ? record[-1].line : 1));
        REQUIRE(is_text(record->malformed) || (is_text(record->arch) && is_text(record->library)));
        REQUIRE(record->index < 0 || !record->bad_index);
    }
    return result == KG_OK;
}
