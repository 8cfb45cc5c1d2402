/* MessagePack, a token at a time. Nothing is allocated, whatever lengths the data declares. */
#ifndef KG_FORMATS_BINARY_MSGPACK_H
#define KG_FORMATS_BINARY_MSGPACK_H

#include <string.h>

#include "validators/formats/binary/stream.h"

/* Real catalogs nest 22 deep. */
enum { KG_MSGPACK_MAX_DEPTH = 128 };
/* The strings that matter are keys and file names, and no file's name is this long. */
enum { KG_MSGPACK_MAX_TEXT = 1024 };

enum kg_token_type {
    KG_TOKEN_OTHER, /* nil, boolean, float, extension; and every token after a failure */
    KG_TOKEN_INTEGER,
    KG_TOKEN_STRING,
    KG_TOKEN_BINARY,
    KG_TOKEN_ARRAY,
    KG_TOKEN_MAP,
};

struct kg_token {
    enum kg_token_type type;
    uint32_t length; /* bytes, items or pairs; a string is cut to KG_MSGPACK_MAX_TEXT */
    union {
        int64_t integer;  /* larger ones read as INT64_MAX */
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

/* `depth` is the number of arrays and maps around the token. */
struct kg_token kg_msgpack_next(struct kg_msgpack *reader, unsigned depth);
/* Passes over the items of the array or map just read; does nothing for other tokens. */
void kg_msgpack_skip(struct kg_msgpack *reader, unsigned depth, struct kg_token token);
/* Reads a whole value and returns its first token, without the text of anything inside it. */
struct kg_token kg_msgpack_value(struct kg_msgpack *reader, unsigned depth);
/* Fails if bytes are left. */
void kg_msgpack_finish(struct kg_msgpack *reader);

/* "a map", "an integer" and so on. */
const char *kg_msgpack_type_name(struct kg_token token);

static inline bool kg_msgpack_is(struct kg_token token, const char *text)
{
    return token.type == KG_TOKEN_STRING && token.length == strlen(text) &&
           memcmp(token.text, text, strlen(text)) == 0;
}

#endif
