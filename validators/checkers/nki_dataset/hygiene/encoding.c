#include "validators/checkers/nki_dataset/hygiene/private.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistr.h>

#define NPY_SIGNATURE "\x93NUMPY"

static const struct mark {
    const char *bytes;
    size_t width; /* of the mark, and of each code unit */
    bool is_big_endian;
} marks[] = {
    { "\xff\xfe\0\0", 4, false },
    { "\0\0\xfe\xff", 4, true },
    { "\xff\xfe", 2, false },
    { "\xfe\xff", 2, true },
};

/* How many of the sniffed bytes are of each kind. */
struct byte_counts {
    size_t all, nul, control, ascii, high;
    size_t stray; /* these continue a UTF-8 character, but follow ASCII */
};

static const struct mark *mark_of(const struct kg_buffer *content)
{
    for (const struct mark *mark = marks; mark < marks + KG_COUNT(marks); mark++) {
        if (content->length >= mark->width && memcmp(content->data, mark->bytes, mark->width) == 0)
            return mark;
    }
    return NULL;
}

static size_t sniffed_length(const struct kg_buffer *content)
{
    return content->length < KG_NKI_SNIFFED_BYTES ? content->length : KG_NKI_SNIFFED_BYTES;
}

static struct byte_counts count_bytes(const struct kg_buffer *content)
{
    struct byte_counts counts = { .all = sniffed_length(content) };

    for (size_t i = 0; i < counts.all; i++) {
        unsigned char byte = (unsigned char)content->data[i];
        /* Logs hold the codes that steer a terminal, from BEL to CR, and ESC. */
        bool is_control = byte < ' ' && (byte < '\a' || byte > '\r') && byte != '\x1b';
        ++*(byte == 0     ? &counts.nul
            : is_control  ? &counts.control
            : byte < 0x80 ? &counts.ascii
                          : &counts.high);
        counts.stray +=
            i > 0 && (byte & 0xc0) == 0x80 && (unsigned char)content->data[i - 1] < 0x80;
    }
    return counts;
}

static bool has_at(const struct kg_buffer *content, size_t offset, const char *bytes, size_t length)
{
    return content->length >= offset + length && memcmp(content->data + offset, bytes, length) == 0;
}

/* These formats can start with much text, and go on with numbers. */
static bool has_binary_signature(const struct kg_buffer *content)
{
    bool is_pickle = has_at(content, 0, "(dp0\n", 5) || has_at(content, 0, "(lp0\n", 5) ||
                     (content->length > 2 && content->data[0] == '\x80' && content->data[1] >= 2 &&
                      content->data[1] <= 5);
    bool is_safetensors = has_at(content, 4, "\0\0\0\0{", 5);

    return is_pickle || is_safetensors || has_at(content, 0, NPY_SIGNATURE, 6);
}

/* A .npy file of strings, which are all of one length and have nothing between them. */
struct string_array {
    size_t start;      /* of the first string */
    size_t characters; /* in each string; 0 if the content is no such file */
    struct mark encoding;
};

static struct string_array string_array_of(const struct kg_buffer *content)
{
    static const char key[] = "{'descr': '";
    enum { HEADER = 10, TYPE = HEADER + sizeof key - 1 };
    struct string_array array = { 0 };

    if (!has_at(content, 0, NPY_SIGNATURE, 6) || !has_at(content, HEADER, key, strlen(key)))
        return array;
    const char *type = content->data + TYPE;
    const char *newline = memchr(type, '\n', sniffed_length(content) - TYPE);
    if (!newline || newline - type < 4 || (type[1] != 'U' && type[1] != 'S') ||
        !isdigit((unsigned char)type[2]))
        return array;
    array.start = (size_t)(newline + 1 - content->data);
    array.characters = (uint32_t)strtoul(type + 2, NULL, 10);
    array.encoding = (struct mark){ NULL, type[1] == 'U' ? 4 : 1, type[0] == '>' };
    return array;
}

bool kg_nki_is_binary(const struct kg_buffer *content)
{
    struct byte_counts counts = count_bytes(content);
    /* A tenth of random bytes are control codes. */
    bool is_noise = counts.control > 1 + counts.all / 32;
    /* MessagePack and pickles are mostly words, with a byte that is not text between them. */
    bool is_serialised = counts.control > 1 + counts.all / 512 && counts.stray > counts.all / 64;
    /* Text with NULs is nearly all ASCII besides, which is a quarter of it even in UTF-32. */
    bool is_padded =
        counts.nul && (counts.ascii < counts.all / 5 || counts.high > counts.ascii / 8);
    /* Bytes that are spread around 128, as quantised weights are, hold few control codes. */
    bool is_centred = counts.stray > 1 + counts.all / 6;

    return !mark_of(content) && !string_array_of(content).characters &&
           (is_noise || is_serialised || is_padded || is_centred || has_binary_signature(content));
}

/* UTF-16 and UTF-32 put each ASCII character between NULs. A log may also turn to them midway. */
static bool has_padded_characters(const struct kg_buffer *content)
{
    const char *end = content->data + content->length;

    for (const char *at = content->data; (at = memchr(at, '\0', (size_t)(end - at))); at++) {
        if (end - at > 2 && at[1] && !at[2])
            return true;
    }
    return false;
}

bool kg_nki_is_wide_text(const struct kg_buffer *content)
{
    return mark_of(content) || string_array_of(content).characters ||
           (has_padded_characters(content) && !kg_nki_is_binary(content));
}

/* Surrogates are dropped: no identifier holds a character that needs them. */
static void decode(const char *from, size_t length, const struct mark *mark, struct kg_buffer *out)
{
    const uint8_t *bytes = (const uint8_t *)from;

    for (size_t at = 0; at + mark->width <= length; at += mark->width) {
        uint8_t encoded[4];
        ucs4_t unit = 0;
        for (size_t i = 0; i < mark->width; i++)
            unit = unit << 8 | bytes[at + (mark->is_big_endian ? i : mark->width - 1 - i)];
        int size = u8_uctomb(encoded, unit, sizeof encoded);
        if (size > 0)
            kg_buffer_append(out, encoded, (size_t)size);
    }
}

/* Each string becomes a line, without the NULs that pad it. */
static void decode_array(const struct kg_buffer *content, const struct string_array *array,
                         struct kg_buffer *out)
{
    size_t size = array->characters * array->encoding.width;

    for (size_t at = array->start; at < content->length; at += size) {
        size_t length = size < content->length - at ? size : content->length - at;
        if (array->encoding.width == 1)
            kg_buffer_append(out, content->data + at, length);
        else
            decode(content->data + at, length, &array->encoding, out);
        while (out->length && out->data[out->length - 1] == '\0')
            out->length--;
        kg_buffer_putc(out, '\n');
    }
}

/* With no mark the byte order is unknown, but this recovers the ASCII in any. */
static void drop_padding(const struct kg_buffer *content, struct kg_buffer *out)
{
    for (size_t at = 0; at < content->length; at++) {
        if (content->data[at])
            kg_buffer_putc(out, content->data[at]);
    }
}

void kg_nki_wide_to_utf8(const struct kg_buffer *content, struct kg_buffer *out)
{
    const struct mark *mark = mark_of(content);
    struct string_array array = string_array_of(content);

    if (mark)
        decode(content->data + mark->width, content->length - mark->width, mark, out);
    else if (array.characters)
        decode_array(content, &array, out);
    else
        drop_padding(content, out);
}
