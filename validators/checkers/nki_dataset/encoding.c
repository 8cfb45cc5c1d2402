#include "validators/checkers/nki_dataset/encoding.h"

#include <string.h>
#include <unistr.h>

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
struct census {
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

static struct census census_of(const struct kg_buffer *content)
{
    struct census census = { .all = sniffed_length(content) };

    for (size_t i = 0; i < census.all; i++) {
        unsigned char byte = (unsigned char)content->data[i];
        /* Logs hold the codes that steer a terminal, from BEL to CR, and ESC. */
        bool is_control = byte < ' ' && (byte < '\a' || byte > '\r') && byte != '\x1b';
        ++*(byte == 0     ? &census.nul
            : is_control  ? &census.control
            : byte < 0x80 ? &census.ascii
                          : &census.high);
        census.stray +=
            i > 0 && (byte & 0xc0) == 0x80 && (unsigned char)content->data[i - 1] < 0x80;
    }
    return census;
}

bool kg_nki_is_binary(const struct kg_buffer *content)
{
    struct census census = census_of(content);
    /* A tenth of random bytes are control codes. */
    bool is_noise = census.control > 1 + census.all / 32;
    /* MessagePack and pickles are mostly words, with a byte that is not text between them. */
    bool is_serialised = census.control > 1 + census.all / 512 && census.stray > census.all / 64;
    /* Text with NULs is nearly all ASCII besides, which is a quarter of it even in UTF-32. */
    bool is_padded =
        census.nul && (census.ascii < census.all / 5 || census.high > census.ascii / 8);

    return !mark_of(content) && (is_noise || is_serialised || is_padded);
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
    return mark_of(content) || (has_padded_characters(content) && !kg_nki_is_binary(content));
}

/* Surrogates are dropped: no identifier holds a character that needs them. */
static void decode(const struct kg_buffer *content, const struct mark *mark, struct kg_buffer *out)
{
    const uint8_t *bytes = (const uint8_t *)content->data;

    for (size_t at = mark->width; at + mark->width <= content->length; at += mark->width) {
        uint8_t encoded[4];
        ucs4_t unit = 0;
        for (size_t i = 0; i < mark->width; i++)
            unit = unit << 8 | bytes[at + (mark->is_big_endian ? i : mark->width - 1 - i)];
        int length = u8_uctomb(encoded, unit, sizeof encoded);
        if (length > 0)
            kg_buffer_append(out, encoded, (size_t)length);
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

void kg_nki_narrow(const struct kg_buffer *content, struct kg_buffer *out)
{
    const struct mark *mark = mark_of(content);

    if (mark)
        decode(content, mark, out);
    else
        drop_padding(content, out);
}
