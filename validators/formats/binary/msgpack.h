/* MessagePack, a token at a time. Nothing is allocated, whatever lengths the data declares. */
#ifndef KG_FORMATS_BINARY_MSGPACK_H
#define KG_FORMATS_BINARY_MSGPACK_H

#include <string.h>

#include "validators/formats/binary/stream.h"

/* Real catalogs nest 22 deep. */
enum { KG_MSGPACK_MAX_DEPTH = 128 };
/* The longest strings that matter are kernel names, of about 1,000 bytes. */
enum { KG_MSGPACK_MAX_TEXT = 4096 };

enum kg_msgpack_type {
    KG_MSGPACK_OTHER, /* nil, an extension, and every token after a failure */
    KG_MSGPACK_BOOLEAN,
    KG_MSGPACK_FLOAT,
    KG_MSGPACK_INTEGER,
    KG_MSGPACK_STRING,
    KG_MSGPACK_BINARY,
    KG_MSGPACK_ARRAY,
    KG_MSGPACK_MAP,
};

struct kg_msgpack_token {
    enum kg_msgpack_type type;
    uint32_t length; /* bytes, items or pairs; a string is cut to KG_MSGPACK_MAX_TEXT */
    union {
        int64_t integer; /* larger ones read as INT64_MAX; a boolean is 0 or 1 */
        double real;
        const char *text; /* with no NUL after it; good until the next token */
    };
};

/* Set `stream` and zero the rest. After a failure every loop over items must stop. */
struct kg_msgpack {
    struct kg_stream *stream;
    bool failed;
    struct kg_error failure;
    char long_text[KG_MSGPACK_MAX_TEXT];
};

/* `depth` is the number of arrays and maps around the token. The content of an array, a map or
 * binary data comes next in the stream, and the caller must read or skip it. */
struct kg_msgpack_token kg_msgpack_next(struct kg_msgpack *reader, unsigned depth);
/* Passes over the content of the token just read, if it has any. */
void kg_msgpack_skip(struct kg_msgpack *reader, unsigned depth, struct kg_msgpack_token token);
/* Reads a whole value and returns its first token, without the text of anything inside it. */
struct kg_msgpack_token kg_msgpack_value(struct kg_msgpack *reader, unsigned depth);
/* Reads the start of an array or map, and gives how many items or pairs follow. A value of another
 * type is passed over, and has none. */
bool kg_msgpack_enter(struct kg_msgpack *reader, unsigned depth, enum kg_msgpack_type type,
                      uint32_t *length);
/* Passes over the content of the token just read, and gives it as a stream in memory. That may need
 * the buffer, which the caller frees. */
struct kg_stream kg_msgpack_content(struct kg_msgpack *reader, unsigned depth,
                                    struct kg_msgpack_token token, struct kg_buffer *copy);
/* Reads the next token only if it is this string, of under 32 bytes, in its shortest form. */
bool kg_msgpack_take_key(struct kg_msgpack *reader, const char *key);
bool kg_msgpack_next_is_map(struct kg_msgpack *reader);
/* Fails if bytes are left. */
void kg_msgpack_finish(struct kg_msgpack *reader);

/* "a map", "an integer" and so on. */
const char *kg_msgpack_type_name(struct kg_msgpack_token token);

static inline bool kg_msgpack_is(struct kg_msgpack_token token, const char *text)
{
    return token.type == KG_MSGPACK_STRING && token.length == strlen(text) &&
           memcmp(token.text, text, strlen(text)) == 0;
}

#endif
