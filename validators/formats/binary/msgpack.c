#include "validators/formats/binary/msgpack.h"

#include <inttypes.h>

/* These are the first bytes of values. The fixed kinds hold their length in the same byte. */
enum { FIXMAP = 0x80, FIXARRAY = 0x90, FIXSTR = 0xa0, NIL = 0xc0, UNUSED = 0xc1, TRUE = 0xc3 };
enum { EXT8 = 0xc7, EXT32 = 0xc9, INT8 = 0xd0, FIXEXT1 = 0xd4, FIXEXT16 = 0xd8, NEGATIVE = 0xe0 };
enum { MAP16 = 0xde, MAP32 = 0xdf };
enum { LONGEST_SHORT_TOKEN = 32 };

/* For each first byte from NIL on, this gives the type and the width of the number that follows. */
static const struct {
    uint8_t type, width;
} headers[NEGATIVE - NIL] = {
    [0xc2 - NIL] = { KG_MSGPACK_BOOLEAN, 0 },
    { KG_MSGPACK_BOOLEAN, 0 },
    { KG_MSGPACK_BINARY, 1 },
    { KG_MSGPACK_BINARY, 2 },
    { KG_MSGPACK_BINARY, 4 },
    { KG_MSGPACK_OTHER, 1 },
    { KG_MSGPACK_OTHER, 2 },
    { KG_MSGPACK_OTHER, 4 },
    { KG_MSGPACK_FLOAT, 4 },
    { KG_MSGPACK_FLOAT, 8 },
    { KG_MSGPACK_INTEGER, 1 },
    { KG_MSGPACK_INTEGER, 2 },
    { KG_MSGPACK_INTEGER, 4 },
    { KG_MSGPACK_INTEGER, 8 },
    { KG_MSGPACK_INTEGER, 1 },
    { KG_MSGPACK_INTEGER, 2 },
    { KG_MSGPACK_INTEGER, 4 },
    { KG_MSGPACK_INTEGER, 8 },
    [0xd9 - NIL] = { KG_MSGPACK_STRING, 1 },
    { KG_MSGPACK_STRING, 2 },
    { KG_MSGPACK_STRING, 4 },
    { KG_MSGPACK_ARRAY, 2 },
    { KG_MSGPACK_ARRAY, 4 },
    { KG_MSGPACK_MAP, 2 },
    { KG_MSGPACK_MAP, 4 },
};

static struct kg_msgpack_token fail(struct kg_msgpack *reader, const char *what)
{
    if (!reader->failed)
        kg_error_set(&reader->failure, "%s at byte %" PRIu64, what,
                     kg_stream_position(reader->stream));
    reader->failed = true;
    return (struct kg_msgpack_token){ 0 };
}

static struct kg_msgpack_token cut_short(struct kg_msgpack *reader)
{
    reader->stream->next = reader->stream->end;
    return fail(reader, "the data ends inside a value");
}

static struct kg_msgpack_token too_deep(struct kg_msgpack *reader)
{
    _Static_assert(KG_MSGPACK_MAX_DEPTH == 128, "the message names the limit");
    return fail(reader, "values nest more than 128 deep");
}

static struct kg_msgpack_token pass_bytes(struct kg_msgpack *reader, uint64_t count,
                                          struct kg_msgpack_token token)
{
    struct kg_stream *stream = reader->stream;
    return kg_stream_seek(stream, kg_stream_position(stream) + count) ? token : cut_short(reader);
}

static struct kg_msgpack_token read_string(struct kg_msgpack *reader, uint32_t length)
{
    struct kg_stream *stream = reader->stream;
    struct kg_msgpack_token token = { .type = KG_MSGPACK_STRING,
                                      .length = length < KG_MSGPACK_MAX_TEXT
                                                    ? length
                                                    : KG_MSGPACK_MAX_TEXT };

    if (!kg_stream_need(stream, token.length))
        return cut_short(reader);
    if (token.length < length) {
        token.text = memcpy(reader->long_text, stream->next, token.length);
        return pass_bytes(reader, length, token);
    }
    token.text = (const char *)stream->next;
    stream->next += length;
    return token;
}

static struct kg_msgpack_token integer(int64_t value)
{
    return (struct kg_msgpack_token){ .type = KG_MSGPACK_INTEGER, .integer = value };
}

static struct kg_msgpack_token real(uint64_t bits, unsigned width)
{
    struct kg_msgpack_token token = { .type = KG_MSGPACK_FLOAT };
    float single;

    memcpy(&token.real, &bits, sizeof bits);
    memcpy(&single, &(uint32_t){ (uint32_t)bits }, sizeof single);
    token.real = width == sizeof single ? single : token.real;
    return token;
}

static struct kg_msgpack_token sized(enum kg_msgpack_type type, uint32_t length)
{
    return (struct kg_msgpack_token){ .type = type, .length = length };
}

static bool has_at_hand(struct kg_stream *stream, size_t count)
{
    return (size_t)(stream->end - stream->next) >= count || kg_stream_need(stream, count);
}

/* The first byte, which is from NIL to below NEGATIVE, has been taken. */
static struct kg_msgpack_token read_long_token(struct kg_msgpack *reader, uint8_t first)
{
    struct kg_stream *stream = reader->stream;
    enum kg_msgpack_type type = headers[first - NIL].type;
    unsigned width = headers[first - NIL].width;

    if (first == UNUSED) {
        stream->next--;
        return fail(reader, "no value starts with 0xc1");
    }
    if (!has_at_hand(stream, width))
        return cut_short(reader);
    bool is_signed = type == KG_MSGPACK_INTEGER && first >= INT8;
    uint64_t number = is_signed && *stream->next > INT8_MAX ? UINT64_MAX : 0;
    for (unsigned i = 0; i < width; i++)
        number = number << 8 | *stream->next++;

    if (type == KG_MSGPACK_INTEGER)
        return integer(is_signed || number <= INT64_MAX ? (int64_t)number : INT64_MAX);
    if (type == KG_MSGPACK_STRING)
        return read_string(reader, (uint32_t)number);
    if (type == KG_MSGPACK_BOOLEAN)
        return (struct kg_msgpack_token){ type, .integer = first == TRUE };
    /* An extension has a type byte before its data. */
    if (first >= EXT8 && first <= EXT32)
        return pass_bytes(reader, 1 + number, sized(type, 0));
    if (first >= FIXEXT1 && first <= FIXEXT16)
        return pass_bytes(reader, 1 + (1U << (first - FIXEXT1)), sized(type, 0));
    return type == KG_MSGPACK_FLOAT ? real(number, width) : sized(type, (uint32_t)number);
}

static inline struct kg_msgpack_token read_token(struct kg_msgpack *reader)
{
    struct kg_stream *stream = reader->stream;

    if (!has_at_hand(stream, LONGEST_SHORT_TOKEN) && stream->next == stream->end)
        return cut_short(reader);
    uint8_t first = *stream->next++;
    if (first < FIXMAP || first >= NEGATIVE)
        return integer((int8_t)first);
    if (first >= NIL)
        return read_long_token(reader, first);
    if (first < FIXSTR)
        return first < FIXARRAY ? sized(KG_MSGPACK_MAP, first - FIXMAP)
                                : sized(KG_MSGPACK_ARRAY, first - FIXARRAY);
    struct kg_msgpack_token text = { KG_MSGPACK_STRING, first - FIXSTR,
                                     .text = (const char *)stream->next };
    if (stream->end - stream->next < text.length)
        return cut_short(reader);
    stream->next += text.length;
    return text;
}

static bool has_items(struct kg_msgpack_token token)
{
    return token.type == KG_MSGPACK_ARRAY || token.type == KG_MSGPACK_MAP;
}

struct kg_msgpack_token kg_msgpack_next(struct kg_msgpack *reader, unsigned depth)
{
    struct kg_msgpack_token token =
        reader->failed ? sized(KG_MSGPACK_OTHER, 0) : read_token(reader);
    return has_items(token) && depth >= KG_MSGPACK_MAX_DEPTH ? too_deep(reader) : token;
}

static void skip_items(struct kg_msgpack *reader, unsigned depth, struct kg_msgpack_token token)
{
    uint64_t left = (uint64_t)token.length * (token.type == KG_MSGPACK_MAP ? 2 : 1);

    for (; left > 0 && !reader->failed; left--) {
        struct kg_msgpack_token item = read_token(reader);
        if (has_items(item) && depth >= KG_MSGPACK_MAX_DEPTH)
            too_deep(reader);
        else if (has_items(item))
            skip_items(reader, depth + 1, item);
        else if (item.type == KG_MSGPACK_BINARY)
            pass_bytes(reader, item.length, item);
    }
}

void kg_msgpack_skip(struct kg_msgpack *reader, unsigned depth, struct kg_msgpack_token token)
{
    if (has_items(token))
        skip_items(reader, depth + 1, token);
    else if (token.type == KG_MSGPACK_BINARY)
        pass_bytes(reader, token.length, token);
}

struct kg_msgpack_token kg_msgpack_value(struct kg_msgpack *reader, unsigned depth)
{
    struct kg_msgpack_token token = kg_msgpack_next(reader, depth);

    kg_msgpack_skip(reader, depth, token);
    return token;
}

bool kg_msgpack_enter(struct kg_msgpack *reader, unsigned depth, enum kg_msgpack_type type,
                      uint32_t *length)
{
    struct kg_msgpack_token token = kg_msgpack_next(reader, depth);

    *length = token.type == type ? token.length : 0;
    if (token.type != type)
        kg_msgpack_skip(reader, depth, token);
    return token.type == type;
}

struct kg_stream kg_msgpack_content(struct kg_msgpack *reader, unsigned depth,
                                    struct kg_msgpack_token token, struct kg_buffer *copy)
{
    uint64_t start = kg_stream_begin_record(reader->stream, copy);

    kg_msgpack_skip(reader, depth, token);
    return kg_stream_end_record(reader->stream, start);
}

bool kg_msgpack_take_key(struct kg_msgpack *reader, const char *key)
{
    struct kg_stream *stream = reader->stream;
    size_t length = strlen(key);

    if (!has_at_hand(stream, 1 + length) || *stream->next != FIXSTR + length ||
        memcmp(stream->next + 1, key, length) != 0)
        return false;
    stream->next += 1 + length;
    return true;
}

bool kg_msgpack_next_is_map(struct kg_msgpack *reader)
{
    uint8_t first = has_at_hand(reader->stream, 1) ? *reader->stream->next : NIL;
    return (first >= FIXMAP && first < FIXARRAY) || first == MAP16 || first == MAP32;
}

void kg_msgpack_finish(struct kg_msgpack *reader)
{
    if (!reader->failed && kg_stream_need(reader->stream, 1))
        fail(reader, "more data follows the value's end");
}

const char *kg_msgpack_type_name(struct kg_msgpack_token token)
{
    static const char *const names[] = {
        [KG_MSGPACK_OTHER] = "nil or an extension",
        [KG_MSGPACK_BOOLEAN] = "a boolean",
        [KG_MSGPACK_FLOAT] = "a float",
        [KG_MSGPACK_INTEGER] = "an integer",
        [KG_MSGPACK_STRING] = "a string",
        [KG_MSGPACK_BINARY] = "binary data",
        [KG_MSGPACK_ARRAY] = "an array",
        [KG_MSGPACK_MAP] = "a map",
    };
    return names[token.type];
}
