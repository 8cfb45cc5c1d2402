/* Reads a catalog's tree, and a solution's predicates. A map's keys may come in any order. */
#include <endian.h>
#include <sys/param.h>

#include "validators/checkers/device_library/selection/private.h"

/* A longer table grows as it is read, so that a declared length costs no memory. */
enum { MAX_RESERVED_ROWS = 1 << 17 };
/* Real lists have at most six values. */
enum { MAX_VALUES = 64 };

static const char no_name[] = "with no name";

static struct kg_msgpack_token next_value(struct kg_tree_reader *reader, unsigned depth)
{
    struct kg_msgpack_token token = kg_msgpack_next(&reader->msgpack, depth);

    /* Tables have millions of numbers, which have no content to pass over. */
    if (token.type >= KG_MSGPACK_BINARY)
        kg_msgpack_skip(&reader->msgpack, depth, token);
    return token;
}

static uint32_t enter(struct kg_tree_reader *reader, unsigned depth, enum kg_msgpack_type type)
{
    uint32_t length;

    kg_msgpack_enter(&reader->msgpack, depth, type, &length);
    return length;
}

static bool has_more(const struct kg_tree_reader *reader, uint32_t *left)
{
    return !reader->msgpack.failed && (*left)-- > 0;
}

static const char *text_of(struct kg_tree_reader *reader, struct kg_msgpack_token token)
{
    return token.type == KG_MSGPACK_STRING
               ? kg_text_sanitise(reader->arena, token.text, token.length)
               : "";
}

static int64_t number_of(struct kg_msgpack_token token)
{
    if (token.type == KG_MSGPACK_STRING)
        return kg_problem_read_word(token.text, token.length);
    return token.type == KG_MSGPACK_INTEGER || token.type == KG_MSGPACK_BOOLEAN ? token.integer : 0;
}

/* A predicate as it is read, before its type says what the rest means. */
struct draft {
    const struct kg_loader_row *row;
    const char *name, *processor;
    int64_t index, values[MAX_VALUES];
    uint32_t count;
    KG_VECTOR(struct kg_predicate) parts;
};

static struct kg_predicate read_predicate(struct kg_tree_reader *reader, unsigned depth);
static void read_draft(struct kg_tree_reader *reader, unsigned depth, struct draft *draft);

static void read_type(struct kg_tree_reader *reader, struct kg_msgpack_token name,
                      struct draft *draft)
{
    for (size_t i = 0; kg_loader_predicates[i] && !draft->row; i++)
        draft->row = kg_loader_find(kg_loader_predicates[i], reader->runtime, name);
    draft->name = draft->row ? draft->row->name : text_of(reader, name);
}

/* An `index` picks among the sizes, or among a matrix's strides. No log gives a true batch stride.
 */
static void apply_index(struct kg_predicate *predicate, int64_t index)
{
    bool is_stride = predicate->fact >= KG_FACT_LDA && predicate->fact <= KG_FACT_LDD;

    if (predicate->fact == KG_FACT_M && index >= 0 && index <= KG_FACT_K - KG_FACT_M)
        predicate->fact = (uint8_t)(KG_FACT_M + index);
    else if (is_stride && index == 0)
        predicate->fact = KG_FACT_UNIT_STRIDE;
    else if (predicate->fact == KG_FACT_M || (is_stride && index != 1))
        predicate->relation = KG_CANNOT_TELL;
}

static struct kg_predicate finish(struct kg_tree_reader *reader, const struct draft *draft)
{
    struct kg_predicate predicate = { .name = kg_text_or(draft->name, no_name) };

    if (!draft->row || draft->count == MAX_VALUES)
        return predicate;
    predicate.fact = draft->row->fact;
    predicate.relation = draft->row->relation;
    apply_index(&predicate, draft->index);
    if (predicate.relation >= KG_ALL_OF && predicate.relation <= KG_NONE_OF) {
        predicate.parts = draft->parts.items;
        predicate.count = (uint32_t)draft->parts.count;
    } else if (predicate.relation == KG_TEST_PROCESSOR) {
        predicate.processor = draft->processor;
    } else {
        predicate.values =
            kg_arena_copy(reader->arena, draft->values, draft->count * sizeof *draft->values);
        predicate.count = draft->count;
    }
    return predicate;
}

static void add_value(struct kg_tree_reader *reader, struct kg_msgpack_token token,
                      struct draft *draft)
{
    if (token.type == KG_MSGPACK_STRING && token.length > 3 && memcmp(token.text, "gfx", 3) == 0)
        draft->processor = text_of(reader, token);
    if (draft->count < MAX_VALUES)
        draft->values[draft->count++] = number_of(token);
}

/* A map is another predicate if it has a type, and else a record of numbers. */
static void read_operand(struct kg_tree_reader *reader, unsigned depth, struct draft *draft)
{
    if (kg_msgpack_next_is_map(&reader->msgpack)) {
        struct draft inner;
        read_draft(reader, depth, &inner);
        if (inner.name)
            KG_PUSH(reader->arena, &draft->parts, finish(reader, &inner));
        else
            memcpy(draft->values, inner.values,
                   (draft->count = KG_RECORD_VALUES) * sizeof *draft->values);
        return;
    }
    struct kg_msgpack_token token = kg_msgpack_next(&reader->msgpack, depth);
    if (token.type == KG_MSGPACK_ARRAY) {
        for (uint32_t left = token.length; has_more(reader, &left);)
            read_operand(reader, depth + 1, draft);
        return;
    }
    add_value(reader, token, draft);
    kg_msgpack_skip(&reader->msgpack, depth, token);
}

static void read_member(struct kg_tree_reader *reader, unsigned depth, struct kg_msgpack_token key,
                        struct draft *draft)
{
    static const struct {
        const char *key;
        int place;
    } members[] = { { "min", KG_RANGE_MIN },         { "max", KG_RANGE_MAX },
                    { "DUorMT0", KG_TILE_A },        { "DUorMT1", KG_TILE_B },
                    { "ShiftPtrElemA", KG_SHIFT_A }, { "ShiftPtrElemB", KG_SHIFT_B } };
    size_t i = 0;

    while (i < KG_COUNT(members) && !kg_msgpack_is(key, members[i].key))
        i++;
    int64_t value = number_of(next_value(reader, depth));
    if (i < KG_COUNT(members) && draft->count == 0)
        draft->values[members[i].place] = value;
}

static void read_draft(struct kg_tree_reader *reader, unsigned depth, struct draft *draft)
{
    memset(draft, 0, offsetof(struct draft, values) + KG_RECORD_VALUES * sizeof *draft->values);
    draft->values[KG_RANGE_MAX] = INT64_MAX;
    draft->count = 0;
    memset(&draft->parts, 0, sizeof draft->parts);
    for (uint32_t left = enter(reader, depth, KG_MSGPACK_MAP); has_more(reader, &left);) {
        struct kg_msgpack_token key = next_value(reader, depth + 1);
        if (kg_msgpack_is(key, "type"))
            read_type(reader, next_value(reader, depth + 1), draft);
        else if (kg_msgpack_is(key, "value"))
            read_operand(reader, depth + 1, draft);
        else if (kg_msgpack_is(key, "index"))
            draft->index = number_of(next_value(reader, depth + 1));
        else
            read_member(reader, depth + 1, key, draft);
    }
}

static struct kg_predicate read_predicate(struct kg_tree_reader *reader, unsigned depth)
{
    struct draft draft;

    read_draft(reader, depth, &draft);
    return finish(reader, &draft);
}

static void read_rows(struct kg_tree_reader *reader, unsigned depth, struct kg_tree_node *node)
{
    for (uint32_t rows = enter(reader, depth, KG_MSGPACK_ARRAY); has_more(reader, &rows);) {
        struct kg_tree_row row = { .predicate.name = no_name, .node.name = no_name };
        for (uint32_t left = enter(reader, depth + 1, KG_MSGPACK_MAP); has_more(reader, &left);) {
            struct kg_msgpack_token key = next_value(reader, depth + 2);
            if (kg_msgpack_is(key, "predicate"))
                row.predicate = read_predicate(reader, depth + 2);
            else if (kg_msgpack_is(key, "library"))
                row.node = kg_tree_read_node(reader, depth + 2);
            else
                next_value(reader, depth + 2);
        }
        KG_PUSH(reader->arena, &node->rows, row);
    }
}

/* Each member of a map by operations becomes a row that asks for its operation. */
static void read_map(struct kg_tree_reader *reader, unsigned depth, struct kg_tree_node *node)
{
    for (uint32_t left = enter(reader, depth, KG_MSGPACK_MAP); has_more(reader, &left);) {
        int64_t operation = number_of(next_value(reader, depth + 1));
        struct kg_tree_row row = {
            .predicate = { "OperationIdentifier", KG_FACT_OPERATION, KG_EQUALS, 1,
                           .values = kg_arena_copy(reader->arena, &operation, sizeof operation) }
        };
        row.node = kg_tree_read_node(reader, depth + 1);
        KG_PUSH(reader->arena, &node->rows, row);
    }
}

static enum kg_fact read_property(struct kg_tree_reader *reader, unsigned depth)
{
    static const char *const sizes[] = { "FreeSizeA", "FreeSizeB", "BatchSize", "BoundSize" };
    const char *name = read_predicate(reader, depth).name;

    for (unsigned i = 0; i < KG_COUNT(sizes); i++) {
        if (strcmp(name, sizes[i]) == 0)
            return KG_FACT_M + i;
    }
    return strcmp(name, "OperationIdentifier") == 0 ? KG_FACT_OPERATION : KG_FACT_NONE;
}

/* Gives whether they are all sizes. */
static bool read_properties(struct kg_tree_reader *reader, unsigned depth,
                            struct kg_tree_node *node)
{
    bool are_sizes = true;

    for (uint32_t left = enter(reader, depth, KG_MSGPACK_ARRAY); has_more(reader, &left);) {
        enum kg_fact fact = read_property(reader, depth + 1);
        are_sizes &= kg_problem_size_name(fact) && node->property_count < KG_MAX_KEY;
        if (are_sizes)
            node->properties[node->property_count++] = (uint8_t)fact;
    }
    return are_sizes;
}

static void read_key(struct kg_tree_reader *reader, unsigned depth, int64_t *key)
{
    for (uint32_t left = enter(reader, depth, KG_MSGPACK_ARRAY), i = 0; has_more(reader, &left);
         i++) {
        struct kg_msgpack_token size = next_value(reader, depth + 1);
        if (i < KG_MAX_KEY && size.type == KG_MSGPACK_INTEGER)
            key[i] = size.integer;
    }
}

/* Older releases give a row's index as a Single node. Any other node leaves the index at -1. */
static struct kg_table_row read_table_row(struct kg_tree_reader *reader, unsigned depth)
{
    struct kg_table_row row = { .index = -1 };

    for (uint32_t left = enter(reader, depth, KG_MSGPACK_MAP); has_more(reader, &left);) {
        struct kg_msgpack_token key = next_value(reader, depth + 1);
        if (kg_msgpack_is(key, "key")) {
            read_key(reader, depth + 1, row.key);
        } else if (kg_msgpack_is(key, "index")) {
            int32_t index = (int32_t)number_of(next_value(reader, depth + 1));
            row.index = index == -1 ? row.index : index;
        } else if (kg_msgpack_is(key, "speed")) {
            struct kg_msgpack_token token = next_value(reader, depth + 1);
            row.speed =
                token.type == KG_MSGPACK_FLOAT ? (float)token.real : (float)number_of(token);
        } else if (kg_msgpack_is(key, "value")) {
            struct kg_tree_node node = kg_tree_read_node(reader, depth + 1);
            if (node.kind == KG_TREE_SINGLE && row.index == -1)
                row.index = node.table.items->index;
        } else {
            next_value(reader, depth + 1);
        }
    }
    return row;
}

static void read_table(struct kg_tree_reader *reader, unsigned depth, struct kg_tree_node *node)
{
    uint32_t left = enter(reader, depth, KG_MSGPACK_ARRAY);

    node->table.count = 0;
    node->table.capacity = MIN(left, MAX_RESERVED_ROWS);
    node->table.items =
        kg_arena_alloc(reader->arena, node->table.capacity, sizeof *node->table.items);
    while (has_more(reader, &left))
        KG_PUSH(reader->arena, &node->table, read_table_row(reader, depth + 1));
}

/* A record of table_bin is a key and an index, as five 32-bit integers. */
static void read_records(struct kg_tree_reader *reader, unsigned depth, struct kg_tree_node *node)
{
    struct kg_msgpack_token bytes = kg_msgpack_next(&reader->msgpack, depth);
    struct kg_stream *stream = reader->msgpack.stream;
    uint32_t record[KG_MAX_KEY + 1];

    for (; bytes.type == KG_MSGPACK_BINARY && bytes.length >= sizeof record &&
           kg_stream_need(stream, sizeof record);
         bytes.length -= sizeof record, stream->next += sizeof record) {
        memcpy(record, stream->next, sizeof record);
        struct kg_table_row row = { .index = (int32_t)le32toh(record[KG_MAX_KEY]) };
        for (size_t i = 0; i < KG_MAX_KEY; i++)
            row.key[i] = (int32_t)le32toh(record[i]);
        KG_PUSH(reader->arena, &node->table, row);
    }
    kg_msgpack_skip(&reader->msgpack, depth, bytes);
}

static enum kg_tree_kind kind_named(const char *name)
{
    static const struct {
        const char *name;
        enum kg_tree_kind kind;
    } kinds[] = {
        { "Hardware", KG_TREE_ROWS },
        { "Problem", KG_TREE_ROWS },
        { "ProblemMap", KG_TREE_ROWS },
        { "Placeholder", KG_TREE_SHARD },
        { "Single", KG_TREE_SINGLE },
        { "Matching by Equality", KG_TREE_EQUALITY },
        { "Matching by Euclidean", KG_TREE_EUCLIDEAN },
        { "Matching by GridBased", KG_TREE_GRID },
    };

    for (size_t i = 0; i < KG_COUNT(kinds); i++) {
        if (strcmp(name, kinds[i].name) == 0)
            return kinds[i].kind;
    }
    return KG_TREE_UNKNOWN;
}

struct kg_tree_node kg_tree_read_node(struct kg_tree_reader *reader, unsigned depth)
{
    struct kg_tree_node node = { .name = "" };
    const char *distance = "", *shard = "";
    bool is_understood = true, has_kd_tree = false;
    struct kg_table_row single = { 0 };

    for (uint32_t left = enter(reader, depth++, KG_MSGPACK_MAP); has_more(reader, &left);) {
        struct kg_msgpack_token key = next_value(reader, depth);
        if (kg_msgpack_is(key, "type"))
            node.name = text_of(reader, next_value(reader, depth));
        else if (kg_msgpack_is(key, "value"))
            shard = text_of(reader, next_value(reader, depth));
        else if (kg_msgpack_is(key, "distance"))
            distance = text_of(reader, next_value(reader, depth));
        else if (kg_msgpack_is(key, "index"))
            single.index = (int32_t)number_of(next_value(reader, depth));
        else if (kg_msgpack_is(key, "useKdTree"))
            has_kd_tree = number_of(next_value(reader, depth));
        else if (kg_msgpack_is(key, "rows"))
            read_rows(reader, depth, &node);
        else if (kg_msgpack_is(key, "map"))
            read_map(reader, depth, &node);
        else if (kg_msgpack_is(key, "property"))
            is_understood &= read_property(reader, depth) == KG_FACT_OPERATION;
        else if (kg_msgpack_is(key, "properties"))
            is_understood &= read_properties(reader, depth, &node);
        else if (kg_msgpack_is(key, "table"))
            read_table(reader, depth, &node);
        else if (kg_msgpack_is(key, "table_bin"))
            read_records(reader, depth, &node);
        else
            next_value(reader, depth);
    }
    if (strcmp(node.name, "Matching") == 0)
        node.name = kg_arena_printf(reader->arena, "Matching by %s", distance);
    node.kind = is_understood ? kind_named(node.name) : KG_TREE_UNKNOWN;
    if (node.kind == KG_TREE_GRID && (has_kd_tree || node.property_count < 3))
        node.kind = KG_TREE_LIST;
    if (node.kind == KG_TREE_SHARD)
        node.name = shard;
    if (node.kind == KG_TREE_SINGLE) {
        node.table.items = kg_arena_copy(reader->arena, &single, sizeof single);
        node.table.count = 1;
    }
    return node;
}

/* In hipBLASLt each share of a split sum has a workspace of its own, and a whole sum needs none. */
static int64_t read_workspace(struct kg_tree_reader *reader, unsigned depth)
{
    int64_t bytes = 0, split = 1;

    for (uint32_t left = enter(reader, depth, KG_MSGPACK_MAP); has_more(reader, &left);) {
        struct kg_msgpack_token key = next_value(reader, depth + 1);
        int64_t *kept = kg_msgpack_is(key, "workspaceSizePerElemC") ? &bytes
                        : kg_msgpack_is(key, "globalSplitU")        ? &split
                                                                    : NULL;
        struct kg_msgpack_token value = next_value(reader, depth + 1);
        if (kept)
            *kept = MIN(MAX(number_of(value), 0), INT32_MAX);
    }
    return reader->runtime & KG_ROCBLAS ? bytes : split > 1 ? bytes * split : 0;
}

struct kg_candidate *kg_tree_read_candidate(struct kg_tree_reader *reader)
{
    struct kg_candidate *candidate = kg_arena_alloc(reader->arena, 1, sizeof *candidate);
    const char *kernel_key = reader->runtime & KG_ROCBLAS ? "name" : "kernelName";
    KG_VECTOR(struct kg_predicate) parts = { 0 };

    for (uint32_t left = enter(reader, 0, KG_MSGPACK_MAP); has_more(reader, &left);) {
        struct kg_msgpack_token key = next_value(reader, 1);
        if (kg_msgpack_is(key, kernel_key))
            candidate->kernel = text_of(reader, next_value(reader, 1));
        else if (kg_msgpack_is(key, "sizeMapping"))
            candidate->workspace_per_element = read_workspace(reader, 1);
        else if (kg_msgpack_is(key, "hardwarePredicate") ||
                 kg_msgpack_is(key, "problemPredicate") || kg_msgpack_is(key, "taskPredicate"))
            KG_PUSH(reader->arena, &parts, read_predicate(reader, 1));
        else
            next_value(reader, 1);
    }
    candidate->predicate = (struct kg_predicate){ "And", KG_FACT_NONE, KG_ALL_OF,
                                                  (uint32_t)parts.count, .parts = parts.items };
    return candidate;
}
