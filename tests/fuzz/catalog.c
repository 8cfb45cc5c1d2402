/* The first byte says what kind of file the rest is. Compressing it must not change its verdict. */
#include <unistd.h>

#include "tests/fuzz/target.h"
#include "validators/checkers/device_library/model/content.h"
#include "validators/checkers/device_library/selection/private.h"

enum { MAX_DECODED_BYTES = 1 << 20 };

static const char zstd_magic[] = "\x28\xb5\x2f\xfd";

static void require_shards(const struct kg_mapping *mapping)
{
    for (size_t i = 0; i < mapping->count; i++) {
        REQUIRE(i == 0 || mapping->items[i - 1].first_index <= mapping->items[i].first_index);
        REQUIRE(kg_mapping_shard(mapping, mapping->items[i].first_index));
    }
}

/* A kernel's name must be where the solution says, since findings read it from there. */
static void require_solutions(const struct kg_content_source *source,
                              const struct kg_catalog *catalog, struct kg_arena *arena)
{
    for (size_t i = 0; i < catalog->solutions.count; i++) {
        const struct kg_solution *solution = &catalog->solutions.items[i];
        REQUIRE(i == 0 || solution[-1].index <= solution->index);
        REQUIRE(!solution->name_at || kg_content_kernel_name(source, solution, arena));
    }
    for (size_t i = 0; i < KG_FAULT_KINDS; i++)
        REQUIRE(catalog->faults[i].count == 0 || catalog->faults[i].first);
}

static bool is_odd(void *context, int32_t index)
{
    (void)context;
    return index % 2;
}

static void walk(struct kg_tree_node *node, struct kg_query *query)
{
    int32_t index;

    for (size_t i = 0; i < node->rows.count; i++) {
        REQUIRE(kg_predicate_test(&node->rows.items[i].predicate, query) != KG_UNJUDGED ||
                *query->unknown);
        walk(&node->rows.items[i].node, query);
    }
    if (node->kind >= KG_TREE_EQUALITY && node->kind <= KG_TREE_GRID)
        REQUIRE(!kg_table_search(node, query->facts, is_odd, NULL, &index) || is_odd(NULL, index));
}

/* The choice of a kernel reads the tree and the solutions again, from where the catalog says. */
static void require_selection(const struct kg_content_source *source,
                              const struct kg_catalog *catalog, struct kg_arena *arena)
{
    struct kg_problem problem =
        kg_problem_plain(KG_WORD_I8, KG_WORD_I8, KG_WORD_I32, KG_WORD_I32, 100);
    struct kg_device device = { &(struct kg_library_arch){ .name = "gfx942" },
                                .processor = "gfx942" };
    struct kg_byte_source bytes = kg_content_bytes(source);
    struct kg_stream stream;
    struct kg_tree_reader reader = { { .stream = &stream }, arena, source->runtime };

    problem.facts[KG_FACT_BATCH] = 3;
    struct kg_query query = kg_query_of(&problem, &device, source->runtime);
    kg_stream_open(&stream, &bytes);
    kg_stream_seek(&stream, catalog->tree_at);
    struct kg_tree_node tree = kg_tree_read_node(&reader, 0);
    REQUIRE(!reader.msgpack.failed);
    walk(&tree, &query);
    for (size_t i = 0; i < catalog->solutions.count; i++) {
        kg_stream_seek(&stream, catalog->solutions.items[i].at);
        kg_predicate_test(&kg_tree_read_candidate(&reader)->predicate, &query);
    }
    kg_stream_close(&stream);
}

/* Whatever a finding may be made of has its text. */
static void require_notes(const struct kg_loader_notes *notes)
{
    REQUIRE(notes->faults.count == 0 || *notes->faults.first);
    for (size_t i = 0; i < notes->uses.count; i++) {
        const struct kg_loader_use *use = &notes->uses.items[i];
        REQUIRE(use->absences.count > 0 ? *use->absences.first : use->is_present);
    }
    for (size_t i = 0; i < notes->unknown_names.count; i++)
        REQUIRE(*notes->unknown_names.items[i].places.first &&
                notes->unknown_names.items[i].type->noun);
}

struct verdict {
    enum kg_damage damage;
    uint32_t faults[KG_FAULT_KINDS];
    uint32_t refused, uses, unknown_names;
};

static struct verdict verdict_of(struct bytes file, enum kg_content_kind kind, bool zlib,
                                 struct kg_arena *arena)
{
    struct kg_expectation expected = { kind, zlib, .arch = "gfx942" };
    struct kg_content_source source = { file_of(file), file.size, MAX_DECODED_BYTES,
                                        .expected = &expected };
    enum kg_runtime told = kg_content_runtime(&source);
    source.runtime = told ? told : KG_HIPBLASLT_7;
    struct kg_scratch scratch = { 0 };
    struct kg_content content;
    struct kg_error err = { 0 };
    struct verdict verdict = { .damage =
                                   kg_content_read(&source, &scratch, arena, &content, &err) };

    kg_arena_free(&scratch.arena);
    if (verdict.damage == KG_DAMAGE_NONE) {
        require_solutions(&source, &content.catalog, arena);
        if (kind == KG_CONTENT_MASTER)
            require_selection(&source, &content.catalog, arena);
        require_shards(&content.mapping);
        require_notes(&content.notes);
        verdict.refused = content.notes.faults.count;
        verdict.uses = (uint32_t)content.notes.uses.count;
        verdict.unknown_names = (uint32_t)content.notes.unknown_names.count;
        for (size_t i = 0; i < KG_FAULT_KINDS; i++)
            verdict.faults[i] = content.catalog.faults[i].count;
    } else {
        REQUIRE(*err.message);
    }
    close(source.fd);
    return verdict;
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

    struct verdict verdict = verdict_of(file, kind, zlib, arena);
    if (!zlib && (file.size < strlen(zstd_magic) ||
                  memcmp(file.data, zstd_magic, strlen(zstd_magic)) != 0)) {
        struct verdict packed = verdict_of(deflated(file, ZLIB, arena), kind, true, arena);
        REQUIRE(memcmp(&verdict, &packed, sizeof verdict) == 0);
    }
    return verdict.damage == KG_DAMAGE_NONE;
}
