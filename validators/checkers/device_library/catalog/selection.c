#include <endian.h>

#include "validators/base/map.h"
#include "validators/checkers/device_library/catalog/private.h"

/* These are the keys that mean something in some map of the tree. */
enum key {
    OTHER,
    TYPE,
    VALUE,
    INDEX,
    KEY,
    SPEED,
    LIBRARY,
    NULL_VALUE,
    ROWS,
    TREES,
    MAP,
    TABLE,
    INDICES,
    PROPERTIES,
    TABLE_BIN,
    TABLE_COUNT
};

/* A record of table_bin is five 32-bit integers, and the last is the index. */
enum { RECORD_BYTES = 20, RECORD_INDEX_AT = 16 };

static const struct node_type {
    const char *name;
    enum key needs;
    bool needs_a_row;
} node_types[] = {
    { "Single", INDEX, false },           { "Placeholder", VALUE, false },
    { "Problem", ROWS, false },           { "Hardware", ROWS, false },
    { "ProblemMap", MAP, false },         { "Matching", TABLE, false },
    { "FreeSize", TABLE, false },         { "Prediction", TABLE, true },
    { "MLPClassification", TABLE, true }, { "GranularitySelection", INDICES, true },
    { "DecisionTree", TREES, false },
};

#define NAMED(text)                                                                                \
    {                                                                                              \
        text, sizeof text - 1                                                                      \
    }

static const struct {
    const char *text;
    size_t length;
} key_names[] = {
    [TYPE] = NAMED("type"),
    [VALUE] = NAMED("value"),
    [INDEX] = NAMED("index"),
    [KEY] = NAMED("key"),
    [SPEED] = NAMED("speed"),
    [LIBRARY] = NAMED("library"),
    [NULL_VALUE] = NAMED("nullValue"),
    [ROWS] = NAMED("rows"),
    [TREES] = NAMED("trees"),
    [MAP] = NAMED("map"),
    [TABLE] = NAMED("table"),
    [INDICES] = NAMED("indices"),
    [PROPERTIES] = NAMED("properties"),
    [TABLE_BIN] = NAMED("table_bin"),
    [TABLE_COUNT] = NAMED("table_count"),
};

struct walk {
    struct kg_msgpack *reader;
    struct kg_arena *arena;
    unsigned top_depth;
    struct kg_selection found;
    struct kg_map processor_bits;
    uint64_t row_archs; /* the processors named since the top row began */
};

/* A map's keys come in any order, so a node is judged only once all of it has been read. */
struct node {
    const struct node_type *type; /* NULL unless it is known */
    const char *other_type;       /* its name if it is not */
    uint32_t seen;                /* a bit for each key */
    struct kg_msgpack_token value, index, table_count;
    uint32_t properties, rows, records;
    KG_VECTOR(uint32_t) key_lengths;
};

#define WRONG_TYPE(walk, ...) KG_FAULTS_ADD(&(walk)->found.wrong_types, (walk)->arena, __VA_ARGS__)

static enum key read_key(struct walk *walk, unsigned depth)
{
    struct kg_msgpack_token token = kg_msgpack_value(walk->reader, depth);

    for (enum key key = TYPE; key < KG_COUNT(key_names) && token.type == KG_MSGPACK_STRING; key++) {
        if (key_names[key].length == token.length &&
            memcmp(key_names[key].text, token.text, token.length) == 0)
            return key;
    }
    return OTHER;
}

static void add_processor(struct walk *walk, struct kg_msgpack_token name)
{
    struct kg_texts *processors = &walk->found.processors;
    void **bit = kg_map_slot(&walk->processor_bits, walk->arena, name.text, name.length);

    if (!*bit && processors->count == KG_MAX_PROCESSORS) {
        walk->found.fault = "it names more processors than there are";
        return;
    }
    if (!*bit) {
        *bit = kg_arena_copy(walk->arena, &(uint64_t){ UINT64_C(1) << processors->count },
                             sizeof(uint64_t));
        KG_PUSH(walk->arena, processors, kg_text_sanitise(walk->arena, name.text, name.length));
    }
    walk->row_archs |= *(uint64_t *)*bit;
}

static void add_placeholder(struct walk *walk, struct kg_msgpack_token name)
{
    if (name.type == KG_MSGPACK_STRING && kg_catalog_is_plain_name(name.text, name.length))
        KG_PUSH(walk->arena, &walk->found.placeholders,
                (struct kg_placeholder){ kg_arena_strndup(walk->arena, name.text, name.length),
                                         KG_EVERY_ARCH });
    else
        walk->found.fault = "a Placeholder's value is not the plain name of a shard";
}

static void add_reference(struct walk *walk, struct kg_msgpack_token index, uint32_t row)
{
    if (index.type == KG_MSGPACK_INTEGER && index.integer == (int32_t)index.integer)
        KG_PUSH(walk->arena, &walk->found.references,
                (struct kg_reference){ (int32_t)index.integer, row, KG_EVERY_ARCH });
    else
        WRONG_TYPE(walk, "the index in row %u of a table is not a 32-bit integer", row);
}

/* The token's text then outlives the next token. */
static struct kg_msgpack_token kept(struct walk *walk, struct kg_msgpack_token token)
{
    if (token.type == KG_MSGPACK_STRING)
        token.text = kg_arena_strndup(walk->arena, token.text, token.length);
    return token;
}

static void search(struct walk *walk, unsigned depth, struct kg_msgpack_token token);

static void search_map(struct walk *walk, unsigned depth, uint32_t pairs)
{
    bool is_placeholder = false, is_processor = false;
    struct kg_msgpack_token value = { 0 };

    for (; pairs > 0 && !walk->reader->failed; pairs--) {
        enum key key = read_key(walk, depth);
        struct kg_msgpack_token member = kg_msgpack_next(walk->reader, depth);
        if (key == TYPE) {
            is_placeholder = kg_msgpack_is(member, "Placeholder");
            is_processor = kg_msgpack_is(member, "Processor");
        } else if (key == VALUE) {
            value = kept(walk, member);
        }
        search(walk, depth, member);
    }
    if (is_processor && value.type == KG_MSGPACK_STRING)
        add_processor(walk, value);
    if (is_placeholder)
        add_placeholder(walk, value);
}

/* Looks through a value of unknown shape, such as a predicate, for processors and shards. */
static void search(struct walk *walk, unsigned depth, struct kg_msgpack_token token)
{
    if (token.type == KG_MSGPACK_MAP) {
        search_map(walk, depth + 1, token.length);
    } else if (token.type == KG_MSGPACK_ARRAY) {
        for (uint32_t i = 0; i < token.length && !walk->reader->failed; i++)
            search(walk, depth + 1, kg_msgpack_next(walk->reader, depth + 1));
    } else {
        kg_msgpack_skip(walk->reader, depth, token);
    }
}

/* A value of another type is a fault, and is searched. */
static bool expect(struct walk *walk, unsigned depth, struct kg_msgpack_token token,
                   enum kg_msgpack_type type, const char *what)
{
    if (token.type == type)
        return true;
    WRONG_TYPE(walk, "%s is %s, not %s", what, kg_msgpack_type_name(token),
               kg_msgpack_type_name((struct kg_msgpack_token){ .type = type }));
    search(walk, depth, token);
    return false;
}

static void read_node(struct walk *walk, unsigned depth, struct kg_msgpack_token token);

/* This is a row of a Hardware or Problem node, or a tree of a DecisionTree. */
static void read_branch(struct walk *walk, unsigned depth, enum key child)
{
    struct kg_msgpack_token branch = kg_msgpack_next(walk->reader, depth);
    bool has_child = false;

    if (!expect(walk, depth, branch, KG_MSGPACK_MAP, "a node's row"))
        return;
    for (uint32_t i = 0; i < branch.length && !walk->reader->failed; i++) {
        bool is_child = read_key(walk, depth + 1) == child;
        (is_child ? read_node : search)(walk, depth + 1, kg_msgpack_next(walk->reader, depth + 1));
        has_child |= is_child;
    }
    if (!has_child)
        WRONG_TYPE(walk, "a node's row has no %s", key_names[child].text);
}

/* What lies below a row of the top node is for the processors that the row names. */
static void read_top_row(struct walk *walk, unsigned depth)
{
    struct kg_selection *found = &walk->found;
    size_t reference = found->references.count, placeholder = found->placeholders.count;

    walk->row_archs = 0;
    read_branch(walk, depth, LIBRARY);
    for (; walk->row_archs && reference < found->references.count; reference++)
        found->references.items[reference].archs = walk->row_archs;
    for (; walk->row_archs && placeholder < found->placeholders.count; placeholder++)
        found->placeholders.items[placeholder].archs = walk->row_archs;
}

static void read_table_row(struct walk *walk, unsigned depth, uint32_t pairs, struct node *node)
{
    struct kg_msgpack_token index = { KG_MSGPACK_INTEGER, .integer = -1 };
    uint32_t row = node->rows, key_length = 0;
    bool has_node = false;

    for (; pairs > 0 && !walk->reader->failed; pairs--) {
        enum key key = read_key(walk, depth);
        struct kg_msgpack_token member = kg_msgpack_next(walk->reader, depth);
        bool is_number = member.type == KG_MSGPACK_FLOAT || member.type == KG_MSGPACK_INTEGER;
        if (key == VALUE) {
            has_node = true;
            read_node(walk, depth, member);
            continue;
        }
        if (key == INDEX)
            index = member;
        else if (key == KEY && member.type == KG_MSGPACK_ARRAY)
            key_length = member.length;
        else if (key == KEY || (key == SPEED && !is_number))
            WRONG_TYPE(walk, "the %s in row %u of a table is %s", key_names[key].text, row,
                       kg_msgpack_type_name(member));
        kg_msgpack_skip(walk->reader, depth, member);
    }
    if (!has_node || index.type != KG_MSGPACK_INTEGER || index.integer != -1)
        add_reference(walk, index, row);
    KG_PUSH(walk->arena, &node->key_lengths, key_length);
}

static void read_table_item(struct walk *walk, unsigned depth, struct node *node)
{
    struct kg_msgpack_token item = kg_msgpack_next(walk->reader, depth);

    if (item.type == KG_MSGPACK_MAP) {
        read_table_row(walk, depth + 1, item.length, node);
    } else {
        add_reference(walk, item, node->rows);
        kg_msgpack_skip(walk->reader, depth, item);
    }
    node->rows++;
}

static void read_records(struct walk *walk, unsigned depth, struct kg_msgpack_token bytes,
                         struct node *node)
{
    struct kg_stream *stream = walk->reader->stream;
    uint32_t index;

    for (; bytes.length >= RECORD_BYTES && kg_stream_need(stream, RECORD_BYTES);
         bytes.length -= RECORD_BYTES, stream->next += RECORD_BYTES) {
        memcpy(&index, stream->next + RECORD_INDEX_AT, sizeof index);
        add_reference(
            walk,
            (struct kg_msgpack_token){ KG_MSGPACK_INTEGER, .integer = (int32_t)le32toh(index) },
            node->records++);
    }
    if (bytes.length > 0)
        WRONG_TYPE(walk, "a table_bin is not whole records of %d bytes", RECORD_BYTES);
    kg_msgpack_skip(walk->reader, depth, bytes);
}

static void read_items(struct walk *walk, unsigned depth, enum key key, uint32_t count,
                       struct node *node)
{
    for (; count > 0 && !walk->reader->failed; count--) {
        if (key == MAP) {
            kg_msgpack_value(walk->reader, depth);
            read_node(walk, depth, kg_msgpack_next(walk->reader, depth));
        } else if (key == TABLE || key == INDICES) {
            read_table_item(walk, depth, node);
        } else if (key == ROWS && depth == walk->top_depth + 2) {
            read_top_row(walk, depth);
        } else {
            read_branch(walk, depth, key == ROWS ? LIBRARY : VALUE);
        }
    }
}

static void take_type(struct walk *walk, struct kg_msgpack_token name, struct node *node)
{
    for (size_t i = 0; i < KG_COUNT(node_types); i++) {
        if (kg_msgpack_is(name, node_types[i].name)) {
            node->type = &node_types[i];
            return;
        }
    }
    node->type = NULL;
    if (name.type == KG_MSGPACK_STRING)
        node->other_type = kg_text_sanitise(walk->arena, name.text, name.length);
}

static void read_node_member(struct walk *walk, unsigned depth, struct node *node)
{
    enum key key = read_key(walk, depth);
    struct kg_msgpack_token member = kg_msgpack_next(walk->reader, depth);
    const char *name = key_names[key].text;

    node->seen |= 1U << (key == TABLE_BIN ? TABLE : key);
    if (key == ROWS || key == TREES || key == TABLE || key == INDICES || key == MAP) {
        if (expect(walk, depth, member, key == MAP ? KG_MSGPACK_MAP : KG_MSGPACK_ARRAY, name))
            read_items(walk, depth + 1, key, member.length, node);
    } else if (key == TABLE_BIN) {
        if (expect(walk, depth, member, KG_MSGPACK_BINARY, name))
            read_records(walk, depth, member, node);
    } else if (key == NULL_VALUE) {
        read_node(walk, depth, member);
    } else {
        if (key == TYPE)
            take_type(walk, member, node);
        else if (key == VALUE)
            node->value = kept(walk, member);
        else if (key == INDEX)
            node->index = member;
        else if (key == TABLE_COUNT)
            node->table_count = member;
        else if (key == PROPERTIES)
            node->properties = member.type == KG_MSGPACK_ARRAY ? member.length : 0;
        search(walk, depth, member);
    }
}

static void judge_matching(struct walk *walk, const struct node *node)
{
    for (size_t row = 0; row < node->key_lengths.count && node->seen & 1U << PROPERTIES; row++) {
        if (node->key_lengths.items[row] != node->properties)
            KG_FAULTS_ADD(&walk->found.wrong_keys, walk->arena,
                          "row %zu of a Matching table has a key of %u for %u properties", row,
                          node->key_lengths.items[row], node->properties);
    }
    if (node->seen & 1U << TABLE_COUNT && node->rows == 0 &&
        (node->table_count.type != KG_MSGPACK_INTEGER ||
         node->table_count.integer != node->records))
        WRONG_TYPE(walk, "a table_count is not the %u records of its table_bin", node->records);
}

static void judge_node(struct walk *walk, const struct node *node)
{
    const struct node_type *type = node->type;

    if (type->needs == VALUE)
        add_placeholder(walk, node->value);
    else if (!(node->seen & 1U << type->needs))
        WRONG_TYPE(walk, "a %s node has no %s", type->name, key_names[type->needs].text);
    else if (type->needs == INDEX)
        add_reference(walk, node->index, 0);
    else if (type->needs_a_row && node->rows == 0)
        KG_FAULTS_ADD(&walk->found.empty_tables, walk->arena, "a %s node names no solution",
                      type->name);
    else if (strcmp(type->name, "Matching") == 0)
        judge_matching(walk, node);
}

static void read_node(struct walk *walk, unsigned depth, struct kg_msgpack_token token)
{
    struct kg_selection *found = &walk->found, before = *found;
    struct node node = { 0 };

    if (!expect(walk, depth, token, KG_MSGPACK_MAP, "a node"))
        return;
    for (uint32_t i = 0; i < token.length && !walk->reader->failed; i++)
        read_node_member(walk, depth + 1, &node);
    if (node.type) {
        judge_node(walk, &node);
    } else if (!node.other_type) {
        WRONG_TYPE(walk, "a node has no string for its type");
    } else {
        /* The keys of a new type may mean something else, so only the shards it names count. */
        found->references.count = before.references.count;
        found->wrong_types = before.wrong_types;
        found->empty_tables = before.empty_tables;
        found->wrong_keys = before.wrong_keys;
        KG_FAULTS_ADD(&found->unknown_nodes, walk->arena, "%s", node.other_type);
    }
}

struct kg_selection kg_selection_read(struct kg_msgpack *reader, unsigned depth,
                                      struct kg_arena *arena)
{
    struct walk walk = { reader, arena, .top_depth = depth };
    struct kg_msgpack_token token = kg_msgpack_next(reader, depth);

    read_node(&walk, depth, token);
    if (token.type != KG_MSGPACK_MAP)
        walk.found.fault = "`library` is not a map";
    return walk.found;
}
