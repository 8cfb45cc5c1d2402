#include "validators/formats/binary/msgpack.h"

#include <inttypes.h>
#include <mpack.h>

/* The first bytes of values whose header is that byte alone. */
enum { FIXMAP = 0x80, FIXARRAY = 0x90, FIXSTR = 0xa0, NIL = 0xc0, FALSE = 0xc2, TRUE = 0xc3 };
enum { LONGEST_SHORT_TOKEN = 32 };

static struct kg_token fail(struct kg_msgpack *reader, const char *what)
{
    if (!reader->failed)
        kg_error_set(&reader->failure, "%s at byte %" PRIu64, what,
                     kg_stream_position(reader->stream));
    reader->failed = true;
    return (struct kg_token){ 0 };
}

static struct kg_token cut_short(struct kg_msgpack *reader)
{
    reader->stream->next = reader->stream->end;
    return fail(reader, "the data ends inside a value");
}

static struct kg_token too_deep(struct kg_msgpack *reader)
{
    _Static_assert(KG_MSGPACK_MAX_DEPTH == 128, "the message names the limit");
    return fail(reader, "values nest more than 128 deep");
}

static struct kg_token pass_bytes(struct kg_msgpack *reader, uint32_t count, struct kg_token token)
{
    struct kg_stream *stream = reader->stream;
    return kg_stream_seek(stream, kg_stream_position(stream) + count) ? token : cut_short(reader);
}

static struct kg_token read_string(struct kg_msgpack *reader, uint32_t length)
{
    struct kg_stream *stream = reader->stream;
    struct kg_token token = { .type = KG_TOKEN_STRING,
                              .length =
                                  length < KG_MSGPACK_MAX_TEXT ? length : KG_MSGPACK_MAX_TEXT };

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

static struct kg_token integer(int64_t value)
{
    return (struct kg_token){ .type = KG_TOKEN_INTEGER, .integer = value };
}

static struct kg_token sized(enum kg_token_type type, uint32_t length)
{
    return (struct kg_token){ .type = type, .length = length };
}

/* libmpack decodes the header; the bytes that follow it are taken from the stream in place. */
static struct kg_token read_any(struct kg_msgpack *reader)
{
    struct kg_stream *stream = reader->stream;
    mpack_tokbuf_t state = MPACK_TOKBUF_INITIAL_VALUE;
    mpack_token_t token;

    if (!kg_stream_need(stream, MPACK_MAX_TOKEN_LEN) && stream->next == stream->end)
        return cut_short(reader);
    const char *next = (const char *)stream->next;
    size_t left = (size_t)(stream->end - stream->next);
    int code = mpack_read(&state, &next, &left, &token);
    if (code != MPACK_OK)
        return code == MPACK_EOF ? cut_short(reader) : fail(reader, "no value starts with 0xc1");
    stream->next = (const uint8_t *)next;

    switch (token.type) {
    case MPACK_TOKEN_UINT:
        return integer(token.data.value.hi > INT32_MAX ? INT64_MAX
                                                       : (int64_t)mpack_unpack_uint(token));
    case MPACK_TOKEN_SINT:
        return integer(mpack_unpack_sint(token));
    case MPACK_TOKEN_STR:
        return read_string(reader, token.length);
    case MPACK_TOKEN_BIN:
        return pass_bytes(reader, token.length, sized(KG_TOKEN_BINARY, token.length));
    case MPACK_TOKEN_EXT:
        return pass_bytes(reader, token.length, sized(KG_TOKEN_OTHER, 0));
    case MPACK_TOKEN_ARRAY:
        return sized(KG_TOKEN_ARRAY, token.length);
    case MPACK_TOKEN_MAP:
        return sized(KG_TOKEN_MAP, token.length);
    default:
        return sized(KG_TOKEN_OTHER, 0);
    }
}

/* Nearly all of a catalog's tokens have a one-byte header, and a call into libmpack for each
 * would be most of a check's time. */
static inline struct kg_token read_token(struct kg_msgpack *reader)
{
    struct kg_stream *stream = reader->stream;
    const uint8_t *at = stream->next;

    if (stream->end - at < LONGEST_SHORT_TOKEN || (*at >= NIL && *at != FALSE && *at != TRUE))
        return read_any(reader);
    stream->next++;
    if (*at >= NIL)
        return sized(KG_TOKEN_OTHER, 0);
    if (*at >= FIXSTR) {
        stream->next += *at - FIXSTR;
        return (struct kg_token){ KG_TOKEN_STRING, *at - FIXSTR, .text = (const char *)at + 1 };
    }
    if (*at >= FIXARRAY)
        return sized(KG_TOKEN_ARRAY, *at - FIXARRAY);
    return *at >= FIXMAP ? sized(KG_TOKEN_MAP, *at - FIXMAP) : integer(*at);
}

static bool has_items(struct kg_token token)
{
    return token.type == KG_TOKEN_ARRAY || token.type == KG_TOKEN_MAP;
}

struct kg_token kg_msgpack_next(struct kg_msgpack *reader, unsigned depth)
{
    struct kg_token token = reader->failed ? sized(KG_TOKEN_OTHER, 0) : read_token(reader);
    return has_items(token) && depth >= KG_MSGPACK_MAX_DEPTH ? too_deep(reader) : token;
}

static void skip_items(struct kg_msgpack *reader, unsigned depth, struct kg_token token)
{
    uint64_t left = (uint64_t)token.length * (token.type == KG_TOKEN_MAP ? 2 : 1);

    for (; left > 0 && !reader->failed; left--) {
        struct kg_token item = read_token(reader);
        if (has_items(item) && depth >= KG_MSGPACK_MAX_DEPTH)
            too_deep(reader);
        else if (has_items(item))
            skip_items(reader, depth + 1, item);
    }
}

void kg_msgpack_skip(struct kg_msgpack *reader, unsigned depth, struct kg_token token)
{
    if (has_items(token))
        skip_items(reader, depth + 1, token);
}

struct kg_token kg_msgpack_value(struct kg_msgpack *reader, unsigned depth)
{
    struct kg_token token = kg_msgpack_next(reader, depth);

    kg_msgpack_skip(reader, depth, token);
    return token;
}

void kg_msgpack_finish(struct kg_msgpack *reader)
{
    if (!reader->failed && kg_stream_need(reader->stream, 1))
        fail(reader, "more data follows the value's end");
}

const char *kg_msgpack_type_name(struct kg_token token)
{
    static const char *const names[] = {
        [KG_TOKEN_OTHER] = "nil, a boolean, a float or an extension",
        [KG_TOKEN_INTEGER] = "an integer",
        [KG_TOKEN_STRING] = "a string",
        [KG_TOKEN_BINARY] = "binary data",
        [KG_TOKEN_ARRAY] = "an array",
        [KG_TOKEN_MAP] = "a map",
    };
    return names[token.type];
}
