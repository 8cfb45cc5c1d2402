#include <endian.h>

#include "validators/base/map.h"
#include "validators/checkers/device_library/catalog/private.h"

/* A record of table_bin is five 32-bit integers, and the last is the index. */
enum { RECORD_BYTES = 20, RECORD_INDEX_AT = 16 };

/* A row of the top node lies at library.rows[N]. */
enum { TOP_ROW_DEPTH = 3 };

/* A map's keys come in any order, so a Matching node is judged once all of it has been read. */
struct matching {
    bool is_equality, has_table, has_records;
    bool row_selects; /* the present row has an index or a node */
    uint32_t properties, rows, records;
    int64_t declared_records;
    KG_VECTOR(uint32_t) key_lengths;
};

struct reading {
    struct kg_selection found;
    struct kg_map processor_bits;
    /* These are the processors and the CU count that the present top row asks for. */
    uint64_t row_archs;
    uint32_t row_cu_count;
    struct matching *matching; /* the innermost */
};

static void add_processor(struct kg_loader *loader, struct kg_msgpack_token name)
{
    struct reading *reading = loader->context;
    struct kg_texts *processors = &reading->found.processors;
    void **bit = kg_map_slot(&reading->processor_bits, loader->arena, name.text, name.length);

    if (!*bit && processors->count == KG_MAX_PROCESSORS) {
        reading->found.fault = "it names more processors than there are";
        return;
    }
    if (!*bit) {
        *bit = kg_arena_copy(loader->arena, &(uint64_t){ UINT64_C(1) << processors->count },
                             sizeof(uint64_t));
        KG_PUSH(loader->arena, processors, kg_text_sanitise(loader->arena, name.text, name.length));
    }
    reading->row_archs |= *(uint64_t *)*bit;
}

static void add_reference(struct kg_loader *loader, int32_t index, uint32_t row)
{
    struct reading *reading = loader->context;

    KG_PUSH(loader->arena, &reading->found.references,
            (struct kg_reference){ index, row, KG_EVERY_ARCH });
}

/* What lies below a row of the top node is for the GPUs that the row names. */
static void read_top_row(struct kg_loader *loader, const struct kg_loader_type *type,
                         struct kg_msgpack_token token)
{
    struct reading *reading = loader->context;
    struct kg_selection *found = &reading->found;
    size_t reference = found->references.count, placeholder = found->placeholders.count;

    reading->row_archs = reading->row_cu_count = 0;
    kg_loader_read_content(loader, type, token);
    for (; reading->row_archs && reference < found->references.count; reference++)
        found->references.items[reference].archs = reading->row_archs;
    for (; reading->row_archs && placeholder < found->placeholders.count; placeholder++) {
        found->placeholders.items[placeholder].archs = reading->row_archs;
        found->placeholders.items[placeholder].cu_count = reading->row_cu_count;
    }
}

static void read_records(struct kg_loader *loader, struct kg_msgpack_token bytes,
                         struct matching *matching)
{
    struct kg_stream *stream = loader->reader->stream;
    uint32_t index;

    matching->has_records = true;
    for (; bytes.length >= RECORD_BYTES && kg_stream_need(stream, RECORD_BYTES);
         bytes.length -= RECORD_BYTES, stream->next += RECORD_BYTES) {
        memcpy(&index, stream->next + RECORD_INDEX_AT, sizeof index);
        add_reference(loader, (int32_t)le32toh(index), matching->records++);
    }
    if (bytes.length > 0)
        kg_loader_fault(loader, KG_EFFECT_REFUSAL, "is not whole records of %d bytes",
                        RECORD_BYTES);
    kg_msgpack_skip(loader->reader, loader->depth, bytes);
}

static void read_matching(struct kg_loader *loader, const struct kg_loader_type *type,
                          struct kg_msgpack_token token)
{
    struct reading *reading = loader->context;
    struct matching matching = { .declared_records = -1 }, *outer = reading->matching;

    reading->matching = &matching;
    kg_loader_read_content(loader, type, token);
    reading->matching = outer;
    for (size_t row = 0; row < matching.key_lengths.count && matching.properties > 0; row++) {
        if (matching.key_lengths.items[row] != matching.properties)
            KG_FAULTS_ADD(&reading->found.wrong_keys, loader->arena,
                          "row %zu of a Matching table has a key of %u for %u properties", row,
                          matching.key_lengths.items[row], matching.properties);
    }
    if (matching.has_records && matching.declared_records != matching.records)
        kg_loader_fault(loader, KG_EFFECT_REFUSAL,
                        "has no table_count for the %u records of its table_bin", matching.records);
    else if (!matching.has_records && !matching.has_table)
        kg_loader_fault(loader, KG_EFFECT_REFUSAL, "has no table");
    else if (matching.is_equality && matching.rows + matching.records == 0)
        kg_loader_fault(loader, KG_EFFECT_BAD_ACCESS, "has an empty Equality table");
}

/* The loader gives these roles only inside a Matching node. */
static void keep_of_matching(struct kg_loader *loader, const struct kg_loader_type *type,
                             struct kg_msgpack_token token, struct matching *matching)
{
    switch (type->role) {
    case KG_ROLE_TABLE_BIN:
        read_records(loader, token, matching);
        return;
    case KG_ROLE_TABLE_ROW:
        matching->row_selects = false;
        kg_loader_read_content(loader, type, token);
        if (!matching->row_selects)
            kg_loader_fault(loader, KG_EFFECT_REFUSAL,
                            "has neither an index from 0 up nor a value");
        return;
    case KG_ROLE_TABLE_INDEX:
        if (token.integer == -1)
            return;
        matching->row_selects = true;
        add_reference(loader, (int32_t)token.integer, kg_loader_index(loader));
        return;
    case KG_ROLE_TABLE_NODE:
        matching->row_selects = true;
        break;
    case KG_ROLE_TABLE_KEY:
        KG_PUSH(loader->arena, &matching->key_lengths, token.length);
        break;
    case KG_ROLE_TABLE:
        matching->has_table = true;
        matching->rows = token.length;
        break;
    case KG_ROLE_TABLE_COUNT:
        matching->declared_records = token.integer;
        break;
    case KG_ROLE_PROPERTIES:
        matching->properties = token.length;
        break;
    case KG_ROLE_DISTANCE:
        matching->is_equality = kg_msgpack_is(token, "Equality");
        break;
    default:
        break;
    }
    kg_loader_read_content(loader, type, token);
}

static void keep(struct kg_loader *loader, const struct kg_loader_type *type,
                 struct kg_msgpack_token token)
{
    struct reading *reading = loader->context;
    struct kg_selection *found = &reading->found;
    size_t placeholders = found->placeholders.count;

    switch (type->role) {
    case KG_ROLE_ROW:
        (loader->depth == TOP_ROW_DEPTH ? read_top_row : kg_loader_read_content)(loader, type,
                                                                                 token);
        break;
    case KG_ROLE_PROCESSOR:
        add_processor(loader, token);
        break;
    case KG_ROLE_CU_COUNT:
        reading->row_cu_count = (uint32_t)token.integer;
        break;
    case KG_ROLE_PLACEHOLDER:
        kg_loader_read_content(loader, type, token);
        if (found->placeholders.count == placeholders)
            found->fault = "a Placeholder's value is not the plain name of a shard";
        break;
    case KG_ROLE_SHARD_NAME:
        if (kg_catalog_is_plain_name(token.text, token.length))
            KG_PUSH(
                loader->arena, &found->placeholders,
                (struct kg_placeholder){ kg_arena_strndup(loader->arena, token.text, token.length),
                                         KG_EVERY_ARCH, 0 });
        break;
    case KG_ROLE_SELECTED_INDEX:
        add_reference(loader, (int32_t)token.integer, kg_loader_index(loader));
        break;
    case KG_ROLE_SELECTED_INDICES:
        if (token.length == 0)
            KG_FAULTS_ADD(&found->empty_tables, loader->arena, "a %s node names no solution",
                          loader->path[loader->depth - 1].choice);
        kg_loader_read_content(loader, type, token);
        break;
    case KG_ROLE_MATCHING:
        read_matching(loader, type, token);
        break;
    default:
        keep_of_matching(loader, type, token, reading->matching);
    }
}

struct kg_selection kg_selection_read(struct kg_loader *loader)
{
    struct reading reading = { 0 };
    bool is_map = kg_msgpack_next_is_map(loader->reader);

    loader->keep = keep;
    loader->context = &reading;
    kg_loader_read_at(loader, "library", 0, &kg_loader_node);
    loader->context = NULL;
    if (!is_map)
        reading.found.fault = "`library` is not a map";
    return reading.found;
}
