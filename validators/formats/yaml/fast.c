#include "validators/formats/yaml/fast.h"

#include <string.h>

#include "validators/formats/builder.h"
#include "validators/formats/yaml/private.h"

/* libyaml looks for a key's colon no further than 1,024 characters. */
enum { MAX_KEY_BYTES = 1000 };
/* The end of the text closes every block. */
enum { END_INDENT = -1 };
/* The items that go to a sink lie inside the root and one list. */
enum { ITEM_DEPTH = 2 };
/* This many of an item's blocks are remembered. A solution has up to three. */
enum { REPEATS = 4 };
/* A list of numbers has at most this many in a real file. */
enum { MAX_NUMBERS = 12 };

/* A line "Key: word" that was read before. Its size runs from the key to the next line. */
struct simple_line {
    const char *text;
    const char *key; /* where it was first met, so that equal keys have equal pointers */
    uint32_t indent, key_size, value_size, size;
};

/* Functions take a place in the text and return the place after what they read, or NULL to give up.
 * Those for blocks return the first token of a later line, whose column says who reads on. */
struct reader {
    struct kg_scanner scanner;
    struct kg_builder builder;
    const struct kg_yaml_sink *sink;
    struct kg_arena item_arena; /* for the item on its way to the sink */
    struct kg_repeat repeats[REPEATS];
    size_t blocks_in_item;
    struct simple_line lines[512]; /* by the place on the stack */
    unsigned depth;
    bool root_is_map;
};

static const char *read_inline(struct reader *reader, const char *at, ptrdiff_t indent);
static const char *read_block(struct reader *reader, const char *at);

static ptrdiff_t indent_of(const struct reader *reader, const char *at)
{
    return at == reader->scanner.end ? END_INDENT : at - reader->scanner.line_start;
}

static bool is_sign(const struct reader *reader, const char *at, char sign)
{
    return *at == sign && kg_scanner_is_blank(&reader->scanner, at + 1);
}

static inline void push_word(struct reader *reader, const char *at, const char *end)
{
    kg_builder_push(&reader->builder,
                    kg_scanner_node(&reader->scanner, at, (size_t)(end - at), KG_UNTYPED));
}

/* This is kg_scanner_gap, with its commonest cases in line. */
static inline const char *skip_gap(struct reader *reader, const char *at)
{
    if (*at == ' ') {
        at++;
    } else if (at[*at == '\r'] == '\n') {
        reader->scanner.line++;
        reader->scanner.line_start = at + (*at == '\r') + 1;
        at = kg_runs_spaces_end(reader->scanner.line_start);
    }
    return *at > '#' ? at : kg_scanner_gap(&reader->scanner, at);
}

/* After a value in a block, nothing else may stand on its line. */
static inline const char *next_line(struct reader *reader, const char *at)
{
    uint32_t line = reader->scanner.line;

    at = at ? skip_gap(reader, at) : NULL;
    return reader->scanner.line > line || at == reader->scanner.end ? at : NULL;
}

static const char *read_scalar(struct reader *reader, const char *at, ptrdiff_t indent)
{
    struct kg_node node;

    if (indent == KG_IN_FLOW) {
        const char *end = kg_runs_word_end(at, true);
        if ((*end == ',' || *end == ']' || *end == '}') && kg_scanner_is_simple(at, end)) {
            push_word(reader, at, end);
            return end;
        }
    }
    at = kg_scanner_scalar(&reader->scanner, at, indent, &node);
    if (at)
        kg_builder_push(&reader->builder, node);
    return at;
}

/* Reads a key and its colon. */
static const char *read_key(struct reader *reader, const char *at, bool in_flow)
{
    uint32_t line = reader->scanner.line;
    const char *end = kg_runs_word_end(at, in_flow);

    if (is_sign(reader, end, ':') && kg_scanner_is_simple(at, end))
        push_word(reader, at, end);
    else
        end = read_scalar(reader, at, in_flow ? KG_IN_FLOW : KG_ON_ONE_LINE);
    if (!end || !is_sign(reader, end, ':') || end - at > MAX_KEY_BYTES ||
        reader->scanner.line != line)
        return NULL;
    return end + 1;
}

/* Gives the closing bracket after items like "128, 256, 1.5", or NULL if there are others or too
 * many. One look at the text finds the ends of several. */
static inline const char *scan_numbers(const struct kg_scanner scanner, const char *at,
                                       struct kg_node *items, uint32_t *count)
{
    struct kg_node *item = items;

    for (const char *window = NULL; window != at;) {
        window = at;
        for (uint32_t stops = kg_runs_number_stops(window); stops; stops &= stops - 1) {
            const char *end = window + (unsigned)__builtin_ctz(stops);
            if (*at < '0' || *at > '9' || item == items + MAX_NUMBERS)
                return NULL;
            *item++ = kg_scanner_node(&scanner, at, (size_t)(end - at), KG_UNTYPED);
            if (memcmp(end, ", ", 2) != 0) {
                *count = (uint32_t)(item - items);
                return *end == ']' ? end : NULL;
            }
            at = end + 2;
            stops &= stops - 1;
        }
    }
    return NULL;
}

/* Most lists are a few numbers on one line. Their nodes go straight to the arena, and not by way of
 * the stack. For any other list this gives NULL, and has read nothing. */
static inline const char *read_numbers(struct reader *reader, const char *at)
{
    struct kg_builder *builder = &reader->builder;
    struct kg_node list = kg_scanner_node(&reader->scanner, at, 0, KG_LIST);
    struct kg_node *items = kg_arena_reserve(builder->arena, MAX_NUMBERS * sizeof *items);
    const char *end = scan_numbers(reader->scanner, at + 1, items, &list.size);

    kg_arena_keep(builder->arena, (char *)items, MAX_NUMBERS * sizeof *items,
                  end ? list.size * sizeof *items : 0);
    if (!end)
        return NULL;
    list.items = items;
    kg_builder_push(builder, list);
    return end + 1;
}

/* From the first item of a flow collection to its closing bracket. */
static const char *read_flow_items(struct reader *reader, const char *at, bool is_map)
{
    while (at) {
        if (is_map) {
            at = read_key(reader, at, true);
            at = at ? skip_gap(reader, at) : NULL;
        }
        /* A list may end in a comma. */
        if (!at || (*at == ']' && !is_map))
            break;
        at = read_inline(reader, at, KG_IN_FLOW);
        at = at ? skip_gap(reader, at) : NULL;
        if (!at || *at != ',')
            break;
        at = skip_gap(reader, at + 1);
    }
    return at;
}

/* An item for the sink need not last, so its nodes stay on the stack, below it. */
static inline void close_in_place(struct kg_builder *builder, size_t start,
                                  struct kg_node collection)
{
    size_t count = builder->count - start;

    collection.size = (uint32_t)(collection.tag == KG_LIST ? count : count / 2);
    if (builder->count == builder->capacity)
        kg_builder_grow(builder);
    collection.items = builder->stack + start;
    builder->stack[builder->count++] = collection;
}

static inline const char *close_collection(struct reader *reader, const char *at, size_t start,
                                           struct kg_node collection)
{
    if (!at)
        return NULL;
    /* A sink may have had the items of a list that a later one replaces. */
    if (--reader->depth == 0 && collection.tag == KG_MAP)
        kg_builder_drop_duplicates(&reader->builder, start);
    if (reader->depth == ITEM_DEPTH && reader->builder.arena == &reader->item_arena)
        close_in_place(&reader->builder, start, collection);
    else
        kg_builder_close(&reader->builder, start, collection);
    return at;
}

__attribute__((noinline)) static const char *read_any_flow(struct reader *reader, const char *at)
{
    bool is_map = *at == '{';
    char closer = is_map ? '}' : ']';
    struct kg_node node = kg_scanner_node(&reader->scanner, at, 0, is_map ? KG_MAP : KG_LIST);
    size_t start = reader->builder.count;

    if (++reader->depth > KG_MAX_DEPTH)
        return NULL;
    at = at[1] > '#' ? at + 1 : skip_gap(reader, at + 1);
    if (at && *at != closer)
        at = read_flow_items(reader, at, is_map);
    return close_collection(reader, at && *at == closer ? at + 1 : NULL, start, node);
}

static const char *read_flow(struct reader *reader, const char *at)
{
    const char *end = *at == '[' && reader->depth < KG_MAX_DEPTH ? read_numbers(reader, at) : NULL;
    return end ? end : read_any_flow(reader, at);
}

/* A scalar or a flow collection. */
static const char *read_inline(struct reader *reader, const char *at, ptrdiff_t indent)
{
    return *at == '[' || *at == '{' ? read_flow(reader, at) : read_scalar(reader, at, indent);
}

static const char *push_null(struct reader *reader, const char *at, struct kg_node null)
{
    kg_builder_push(&reader->builder, null);
    return at;
}

/* The sink is asked about each block list as it opens. */
static bool goes_to_sink(const struct reader *reader)
{
    const struct kg_builder *builder = &reader->builder;
    const struct kg_yaml_sink *sink = reader->sink;

    if (!sink || reader->depth != ITEM_DEPTH)
        return false;
    return sink->wants(sink->context,
                       reader->root_is_map ? &builder->stack[builder->count - 1] : NULL,
                       builder->count);
}

/* It starts just after the dash. */
static const char *read_item(struct reader *reader, const char *at, ptrdiff_t indent)
{
    struct kg_node null = kg_scanner_node(&reader->scanner, at, 0, KG_NULL);

    at = skip_gap(reader, at);
    if (!at)
        return NULL;
    return indent_of(reader, at) > indent ? read_block(reader, at) : push_null(reader, at, null);
}

static const char *divert_item(struct reader *reader, const char *at, ptrdiff_t indent)
{
    struct kg_builder *builder = &reader->builder;
    size_t start = builder->count;

    builder->arena = &reader->item_arena;
    reader->blocks_in_item = 0;
    at = read_item(reader, at, indent);
    if (at)
        reader->sink->take(reader->sink->context, &builder->stack[builder->count - 1]);
    builder->count = start;
    kg_arena_reset(&reader->item_arena);
    builder->arena = reader->scanner.arena;
    return at;
}

static const char *read_list(struct reader *reader, const char *at)
{
    struct kg_node node = kg_scanner_node(&reader->scanner, at, 0, KG_LIST);
    size_t start = reader->builder.count;
    ptrdiff_t indent = indent_of(reader, at);

    if (++reader->depth > KG_MAX_DEPTH)
        return NULL;
    bool diverted = goes_to_sink(reader);
    do
        at = diverted ? divert_item(reader, at + 1, indent) : read_item(reader, at + 1, indent);
    while (at && indent_of(reader, at) == indent && is_sign(reader, at, '-'));
    return close_collection(reader, at, start, node);
}

/* A block within an item for the sink is often the same text as in the item before. */
static const char *read_block_of_item(struct reader *reader, const char *at)
{
    struct kg_repeat *repeat = &reader->repeats[reader->blocks_in_item++];
    struct kg_builder *builder = &reader->builder;
    const char *end = kg_repeat_follow(repeat, &reader->scanner, at);

    if (end) {
        kg_builder_push(builder, repeat->node);
        return end;
    }
    builder->arena = kg_repeat_begin(repeat, &reader->scanner, at);
    end = read_block(reader, at);
    builder->arena = &reader->item_arena;
    if (end)
        kg_repeat_end(repeat, &reader->scanner, end, &builder->stack[builder->count - 1]);
    return end;
}

static const char *read_block_value(struct reader *reader, const char *at)
{
    bool is_of_item = reader->depth == ITEM_DEPTH + 1 && reader->blocks_in_item < REPEATS &&
                      reader->builder.arena == &reader->item_arena;

    return is_of_item ? read_block_of_item(reader, at) : read_block(reader, at);
}

/* It starts just after the colon. */
static const char *read_value(struct reader *reader, const char *at, ptrdiff_t indent)
{
    struct kg_node null = kg_scanner_node(&reader->scanner, at, 0, KG_NULL);

    at = skip_gap(reader, at);
    if (!at)
        return NULL;
    if (reader->scanner.line == null.line && at != reader->scanner.end)
        return next_line(reader, read_inline(reader, at, indent));
    /* A list may stand at the indent of its key. */
    if (indent_of(reader, at) + is_sign(reader, at, '-') > indent)
        return read_block_value(reader, at);
    return push_null(reader, at, null);
}

/* False unless the line is "Key: word", with another member below at this indent. Otherwise it
 * takes the place of *seen, with which it has its first `same` bytes in common. */
static inline bool measure_line(const char *at, ptrdiff_t indent, size_t same,
                                struct simple_line *seen)
{
    const char *key = seen->key, *value = at + seen->key_size + 2;

    if (same < seen->key_size + 2) {
        const char *colon = kg_runs_word_end(at, false);
        if (kg_scanner_starts[(unsigned char)*at] != KG_STARTS_NAME ||
            memcmp(colon, ": ", 2) != 0 || colon - at > MAX_KEY_BYTES)
            return false;
        key = at;
        value = colon + 2;
    }
    const char *end = kg_runs_word_end(value, false), *line = end + (*end == '\r') + 1;
    if (line[-1] != '\n' || !kg_scanner_is_simple(value, end) ||
        kg_runs_spaces_end(line) - line != indent || line[indent] <= '#')
        return false;
    *seen = (struct simple_line){ at,
                                  key,
                                  (uint32_t)indent,
                                  (uint32_t)(value - at) - 2,
                                  (uint32_t)(end - value),
                                  (uint32_t)(line - at) };
    return true;
}

/* Nine lines in ten are simple, and most have the key, or all the text, that the mapping before had
 * there. This reads all such, and returns the first member that is not one. It works on copies,
 * which the compiler can keep in registers. */
static const char *read_simple_members(struct reader *reader, const char *at, ptrdiff_t indent)
{
    struct kg_scanner scanner = reader->scanner;
    struct kg_builder *builder = &reader->builder;
    struct kg_node *stack = builder->stack;
    size_t count = builder->count, capacity = builder->capacity;

    while (count + 2 <= capacity) {
        struct simple_line *seen = &reader->lines[count / 2 % KG_COUNT(reader->lines)];
        size_t same = seen->text && seen->indent == indent ? kg_runs_same(at, seen->text) : 0;
        if (same <= seen->size + (size_t)indent && !measure_line(at, indent, same, seen))
            break;
        stack[count] = kg_scanner_node(&scanner, at, seen->key_size, KG_UNTYPED);
        stack[count++].text = seen->key;
        stack[count++] =
            kg_scanner_node(&scanner, at + seen->key_size + 2, seen->value_size, KG_UNTYPED);
        scanner.line++;
        scanner.line_start = at + seen->size;
        at = scanner.line_start + indent;
    }
    builder->count = count;
    reader->scanner.line = scanner.line;
    reader->scanner.line_start = scanner.line_start;
    return at;
}

/* It starts just after the colon of the first key, which is on the stack. */
static const char *read_map(struct reader *reader, const char *at)
{
    size_t start = reader->builder.count - 1;
    struct kg_node node = reader->builder.stack[start];
    ptrdiff_t indent = (ptrdiff_t)node.column - 1;

    node.tag = KG_MAP;
    reader->root_is_map |= reader->depth == 0;
    if (++reader->depth > KG_MAX_DEPTH)
        return NULL;
    while (at && (at = read_value(reader, at, indent)) && indent_of(reader, at) == indent)
        at = read_key(reader, read_simple_members(reader, at, indent), false);
    return close_collection(reader, at, start, node);
}

/* Any node that may be a block. A token that fits no open block's indent closes them all, and is
 * left over at the end. */
static const char *read_block(struct reader *reader, const char *at)
{
    if (is_sign(reader, at, '-'))
        return read_list(reader, at);
    if (*at == '[' || *at == '{')
        return next_line(reader, read_flow(reader, at));
    const char *end = read_scalar(reader, at, KG_ON_ONE_LINE);
    if (end && is_sign(reader, end, ':'))
        return end - at > MAX_KEY_BYTES ? NULL : read_map(reader, end + 1);
    return next_line(reader, end);
}

const struct kg_node *kg_yaml_fast_load(const char *text, size_t length,
                                        const struct kg_yaml_sink *sink, struct kg_arena *arena)
{
    static const char byte_order_mark[3] = "\xef\xbb\xbf";
    bool has_mark = memcmp(text, byte_order_mark, sizeof byte_order_mark) == 0;
    const char *at = has_mark ? text + sizeof byte_order_mark : text;
    struct reader reader = {
        .scanner = { .end = text + length, .line_start = at, .line = 1, .arena = arena },
        .builder.arena = arena,
        .sink = sink,
    };
    const struct kg_node *root = NULL;

    at = kg_scanner_gap(&reader.scanner, at);
    if (at && read_block(&reader, at) == reader.scanner.end && !reader.builder.duplicate_key)
        root = kg_builder_document(&reader.builder).root;
    kg_builder_free(&reader.builder);
    kg_arena_free(&reader.item_arena);
    for (size_t i = 0; i < REPEATS; i++)
        kg_arena_free(&reader.repeats[i].arena);
    return root;
}
