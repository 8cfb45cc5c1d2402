#include "validators/formats/binary/catalog.h"

#include "validators/base/map.h"

/* How many arrays and maps surround the top map's members, and their items. */
enum { MEMBER = 1, ITEM = 2 };

struct names {
    struct kg_texts list;
    struct kg_map seen;
};

/* Each format version has its own list, and the version may be stated after them. */
struct solutions {
    const char *fault; /* NULL when the list is sound */
    uint64_t count, blob_bytes_needed;
    int64_t lowest_index;
    struct kg_indices indices;
};

struct library {
    const char *fault;
    struct names placeholders, processors;
};

struct walk {
    struct kg_msgpack *reader;
    struct kg_arena *arena;
    bool with_indices;
    struct kg_token version, blob;
    struct solutions inline_solutions, indexed_solutions;
    struct library library;
};

bool kg_catalog_is_plain_name(const char *bytes, size_t length)
{
    return length > 0 && !memchr(bytes, '/', length) && !memchr(bytes, '\\', length) &&
           !memchr(bytes, '\0', length);
}

static void add_name(struct names *names, struct kg_arena *arena, struct kg_token name)
{
    void **seen = kg_map_slot(&names->seen, arena, name.text, name.length);

    if (*seen)
        return;
    /* Cut at a NUL, it could pass for another name. */
    *seen = memchr(name.text, '\0', name.length) ? kg_text_sanitise(arena, name.text, name.length)
                                                 : kg_arena_strndup(arena, name.text, name.length);
    KG_PUSH(arena, &names->list, *seen);
}

static void walk_library(struct walk *walk, unsigned depth, struct kg_token token);

static void walk_library_map(struct walk *walk, unsigned depth, uint32_t pairs)
{
    struct kg_msgpack *reader = walk->reader;
    bool is_placeholder = false, is_processor = false;
    struct kg_token value = { 0 };
    char text[KG_MSGPACK_MAX_TEXT];

    for (; pairs > 0 && !reader->failed; pairs--) {
        struct kg_token key = kg_msgpack_value(reader, depth);
        bool is_type = kg_msgpack_is(key, "type"), is_value = kg_msgpack_is(key, "value");
        struct kg_token member = kg_msgpack_next(reader, depth);
        if (is_type) {
            is_placeholder = kg_msgpack_is(member, "Placeholder");
            is_processor = kg_msgpack_is(member, "Processor");
        } else if (is_value) {
            value = member;
            if (member.type == KG_TOKEN_STRING)
                value.text = memcpy(text, member.text, member.length);
        }
        walk_library(walk, depth, member);
    }
    bool is_text = value.type == KG_TOKEN_STRING;
    if (is_processor && is_text)
        add_name(&walk->library.processors, walk->arena, value);
    else if (is_placeholder && is_text && kg_catalog_is_plain_name(value.text, value.length))
        add_name(&walk->library.placeholders, walk->arena, value);
    else if (is_placeholder)
        walk->library.fault = "a Placeholder's value is not the plain name of a shard";
}

static void walk_library(struct walk *walk, unsigned depth, struct kg_token token)
{
    if (token.type == KG_TOKEN_MAP)
        walk_library_map(walk, depth + 1, token.length);
    if (token.type != KG_TOKEN_ARRAY)
        return;
    for (uint32_t i = 0; i < token.length && !walk->reader->failed; i++)
        walk_library(walk, depth + 1, kg_msgpack_next(walk->reader, depth + 1));
}

static void read_library(struct walk *walk)
{
    struct kg_token token = kg_msgpack_next(walk->reader, MEMBER);

    walk->library =
        (struct library){ .fault = token.type == KG_TOKEN_MAP ? NULL : "`library` is not a map" };
    walk_library(walk, MEMBER, token);
}

static void add_solution(struct walk *walk, struct solutions *solutions, int64_t index)
{
    if (solutions->count++ == 0 || index < solutions->lowest_index)
        solutions->lowest_index = index;
    if (walk->with_indices)
        KG_PUSH(walk->arena, &solutions->indices, index);
}

/* Gives how many items or pairs follow. A value of another type is passed over, and has none. */
static bool enter(struct kg_msgpack *reader, unsigned depth, enum kg_token_type type,
                  uint32_t *length)
{
    struct kg_token token = kg_msgpack_next(reader, depth);

    *length = token.type == type ? token.length : 0;
    if (token.type != type)
        kg_msgpack_skip(reader, depth, token);
    return token.type == type;
}

static struct kg_token index_of_solution(struct kg_msgpack *reader)
{
    struct kg_token index = { 0 };
    uint32_t pairs;

    for (enter(reader, ITEM, KG_TOKEN_MAP, &pairs); pairs > 0 && !reader->failed; pairs--) {
        bool is_index = kg_msgpack_is(kg_msgpack_value(reader, ITEM + 1), "index");
        struct kg_token member = kg_msgpack_value(reader, ITEM + 1);
        if (is_index)
            index = member;
    }
    return index;
}

static struct solutions read_inline_solutions(struct walk *walk)
{
    struct solutions solutions = { 0 };
    uint32_t count;

    if (!enter(walk->reader, MEMBER, KG_TOKEN_ARRAY, &count))
        solutions.fault = "`solutions` is not an array";
    for (uint32_t i = 0; i < count && !walk->reader->failed; i++) {
        struct kg_token index = index_of_solution(walk->reader);
        if (index.type == KG_TOKEN_INTEGER)
            add_solution(walk, &solutions, index.integer);
        else if (!solutions.fault)
            solutions.fault = kg_arena_printf(
                walk->arena, "`solutions`[%u] is not a map with an integer `index`", i);
    }
    return solutions;
}

static struct solutions read_indexed_solutions(struct walk *walk)
{
    enum { INDEX, OFFSET, LENGTH, FIELDS };
    struct solutions solutions = { 0 };
    uint64_t offset = 0;
    uint32_t count;

    if (!enter(walk->reader, MEMBER, KG_TOKEN_ARRAY, &count) || count % FIELDS != 0)
        solutions.fault = "`solutions_index` is not an array of index, offset, length triples";
    for (uint32_t i = 0; i < count && !walk->reader->failed; i++) {
        struct kg_token field = kg_msgpack_value(walk->reader, ITEM);
        if (field.type != KG_TOKEN_INTEGER || field.integer < 0)
            solutions.fault = "`solutions_index` holds something other than integers from 0 up";
        else if (i % FIELDS == INDEX)
            add_solution(walk, &solutions, field.integer);
        else if (i % FIELDS == OFFSET)
            offset = (uint64_t)field.integer;
        else if (offset + (uint64_t)field.integer > solutions.blob_bytes_needed)
            solutions.blob_bytes_needed = offset + (uint64_t)field.integer;
    }
    return solutions;
}

static void read_member(struct walk *walk)
{
    struct kg_token key = kg_msgpack_value(walk->reader, MEMBER);

    if (kg_msgpack_is(key, "library"))
        read_library(walk);
    else if (kg_msgpack_is(key, "solutions"))
        walk->inline_solutions = read_inline_solutions(walk);
    else if (kg_msgpack_is(key, "solutions_index"))
        walk->indexed_solutions = read_indexed_solutions(walk);
    else if (kg_msgpack_is(key, "solutions_blob"))
        walk->blob = kg_msgpack_value(walk->reader, MEMBER);
    else if (kg_msgpack_is(key, "format_version"))
        walk->version = kg_msgpack_value(walk->reader, MEMBER);
    else
        kg_msgpack_value(walk->reader, MEMBER);
}

static struct solutions solutions_of_version(const struct walk *walk)
{
    int64_t version = walk->version.type == KG_TOKEN_INTEGER ? walk->version.integer : 0;

    if (version == 1)
        return walk->inline_solutions;
    if (version != 2)
        return (struct solutions){ .fault = "`format_version` is neither 1 nor 2" };
    if (walk->blob.type != KG_TOKEN_BINARY)
        return (struct solutions){ .fault = "it has no binary `solutions_blob`" };
    if (walk->indexed_solutions.blob_bytes_needed > walk->blob.length)
        return (struct solutions){ .fault = "`solutions_index` points past `solutions_blob`" };
    return walk->indexed_solutions;
}

enum kg_result kg_catalog_read(struct kg_msgpack *reader, bool with_indices, struct kg_arena *arena,
                               struct kg_catalog *catalog, struct kg_error *err)
{
    struct walk walk = { .reader = reader,
                         .arena = arena,
                         .with_indices = with_indices,
                         .version = { .type = KG_TOKEN_INTEGER, .integer = 1 },
                         .inline_solutions.fault = "it has no `solutions`",
                         .indexed_solutions.fault = "it has no `solutions_index`",
                         .library.fault = "it has no `library`" };
    uint32_t pairs;

    if (!enter(reader, 0, KG_TOKEN_MAP, &pairs))
        return kg_error_set(err, "it is not a map");
    for (; pairs > 0 && !reader->failed; pairs--)
        read_member(&walk);
    struct solutions solutions = solutions_of_version(&walk);
    if (walk.library.fault || solutions.fault)
        return kg_error_set(err, "%s", walk.library.fault ? walk.library.fault : solutions.fault);
    *catalog = (struct kg_catalog){ .solutions = solutions.count,
                                    .lowest_index = solutions.lowest_index,
                                    .indices = solutions.indices,
                                    .placeholders = walk.library.placeholders.list,
                                    .processors = walk.library.processors.list };
    return KG_OK;
}

enum kg_result kg_catalog_read_extop(struct kg_msgpack *reader, struct kg_arena *arena,
                                     struct kg_catalog *catalog, struct kg_error *err)
{
    struct names archs = { 0 };
    uint32_t pairs;

    if (!enter(reader, 0, KG_TOKEN_MAP, &pairs))
        return kg_error_set(err, "it is not a map");
    for (; pairs > 0 && !reader->failed; pairs--) {
        struct kg_token key = kg_msgpack_value(reader, MEMBER);
        if (key.type == KG_TOKEN_STRING && key.length >= 3 && memcmp(key.text, "gfx", 3) == 0)
            add_name(&archs, arena, key);
        kg_msgpack_value(reader, MEMBER);
    }
    *catalog = (struct kg_catalog){ .processors = archs.list };
    return KG_OK;
}
