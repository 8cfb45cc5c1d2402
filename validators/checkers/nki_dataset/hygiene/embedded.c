#include "validators/checkers/nki_dataset/hygiene/private.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <unistr.h>

enum {
    MIN_STRING_LENGTH = 3,
    /* The frequency of each byte is measured this far to either side of a match. */
    SAMPLE_BYTES = 512,
    /* A GiB has 2^30 places, so chance gives such a match about once in 4,000 GiB. */
    UNLIKELY_BITS = 42,
    /* Numbers that are spread widely enough to give separators give few lower-case letters. */
    BITS_PER_LETTER = 2,
    MAX_WORDS_BYTES = 48,
};

static bool is_printable(uint8_t byte)
{
    return byte >= ' ' && byte <= '~';
}

void kg_nki_printable_bytes(const struct kg_buffer *data, struct kg_buffer *out)
{
    const char *bytes = data->data;
    size_t length = data->length;
    char *copy = kg_buffer_reserve(out, length);

    for (size_t at = 0; at < length; at++)
        copy[at] = (char)(is_printable((uint8_t)bytes[at]) ? bytes[at] : '\n');
    out->length += length;
}

/* It stops at the first fault, so that a long run of one opcode stays cheap. */
static bool is_text(const uint8_t *bytes, size_t length)
{
    for (size_t at = 0; at < length;) {
        ucs4_t character;
        int size = u8_mbtoucr(&character, bytes + at, length - at);
        if (size < 0 || (character < ' ' && !isspace((int)character)))
            return false;
        at += (size_t)size;
    }
    return true;
}

/* The opcodes that precede a string's length of one byte. */
static const enum {
    NO_OPCODE,
    STRONG,
    WEAK
} opcodes[256] = {
    [0x8c] = STRONG, /* pickle */
    [0xd9] = STRONG, /* MessagePack */
    [0xda] = STRONG, /* .pyc */
    [0xfa] = STRONG, /* .pyc */
    ['z'] = WEAK,    /* .pyc */
    [0x12] = WEAK,   /* the value of a Protocol Buffers map, as in ONNX */
};

/* The length that the four bytes before `at` give to a string that starts there, or 0. */
static size_t stated_length(const uint8_t *at)
{
    if (opcodes[at[-2]])
        return at[-1];
    /* Older pickles, which torch.save writes, and many other formats use 32 bits. */
    return (at[-1] | at[-2]) == 0 ? (size_t)(at[-4] | at[-3] << 8) : 0;
}

static void add_string(struct kg_buffer *out, const uint8_t *text, size_t length, char end)
{
    kg_buffer_append(out, text, length);
    kg_buffer_putc(out, end);
}

/* Pickle's protocol 0 writes a string as V, the text, and a line such as p12. */
static void add_protocol_0_strings(const struct kg_buffer *data, struct kg_buffer *out)
{
    const uint8_t *at = (const uint8_t *)data->data, *end = at + data->length;

    for (const uint8_t *next; (next = memchr(at, '\n', (size_t)(end - at))); at = next + 1) {
        if (end - next < 3 || next[1] != 'p' || !isdigit(next[2]))
            continue;
        at += strspn((const char *)at, "(as");
        if ((*at == 'V' || *at == 'S') && is_text(at, (size_t)(next - at)))
            add_string(out, at + 1, (size_t)(next - at - 1), '\n');
    }
}

static void add_serialised_strings(const struct kg_buffer *data, struct kg_nki_strings *strings)
{
    const uint8_t *bytes = (const uint8_t *)data->data;

    for (size_t at = 4; at < data->length; at++) {
        size_t length = stated_length(bytes + at);
        if (length < MIN_STRING_LENGTH || length > data->length - at ||
            !is_text(bytes + at, length))
            continue;
        if (opcodes[bytes[at - 2]] == WEAK)
            add_string(&strings->likely, bytes + at, length, '\0');
        else
            add_string(&strings->certain, bytes + at, length, '\n');
        at += length;
    }
}

static bool is_wide_character(const uint8_t *at, size_t width)
{
    return at[1] == 0 && is_printable(at[0]) && (width == 2 || (at[2] | at[3]) == 0);
}

static void add_wide_strings(const struct kg_buffer *data, struct kg_buffer *out)
{
    const uint8_t *bytes = (const uint8_t *)data->data;

    for (size_t at = 0; at + 4 <= data->length; at++) {
        if (!is_wide_character(bytes + at, 2))
            continue;
        size_t width = bytes[at + 2] ? 2 : 4, end = at;
        while (end + width <= data->length && is_wide_character(bytes + end, width))
            end += width;
        if (end - at < MIN_STRING_LENGTH * width)
            continue;
        for (; at < end; at += width)
            kg_buffer_putc(out, (char)bytes[at]);
        kg_buffer_putc(out, '\0');
        at--;
    }
}

void kg_nki_extract_strings(const struct kg_buffer *data, struct kg_nki_strings *strings)
{
    kg_buffer_puts(&strings->certain, "");
    kg_buffer_putc(&strings->likely, '\0');
    add_serialised_strings(data, strings);
    add_protocol_0_strings(data, &strings->certain);
    add_wide_strings(data, &strings->likely);
}

/* A pattern may take any digit for another, and either case of a letter. */
static int class_of(uint8_t byte)
{
    return isdigit(byte) ? '0' : tolower(byte);
}

static bool is_separator(uint8_t byte)
{
    return byte && strchr(" \"',-./:=_{}", byte);
}

/* Counts the lower-case letters of the words that a separator joins to one side of a match. */
static size_t letters_beside(const uint8_t *first, ptrdiff_t direction, size_t available)
{
    size_t letters = 0;

    for (size_t i = 0; i < available && i < MAX_WORDS_BYTES; i++) {
        uint8_t byte = first[(ptrdiff_t)i * direction];
        if (i > 0 && islower(byte))
            letters++;
        else if (!is_separator(byte))
            break;
    }
    return letters;
}

bool kg_nki_could_be_chance(const struct kg_buffer *data, size_t start, size_t end)
{
    const uint8_t *bytes = (const uint8_t *)data->data;
    size_t from = start > SAMPLE_BYTES ? start - SAMPLE_BYTES : 0;
    size_t to = data->length - end > SAMPLE_BYTES ? end + SAMPLE_BYTES : data->length;
    double counts[256] = { 0 }, total = (double)(256 + (start - from) + (to - end));
    size_t letters = letters_beside(bytes + end, 1, data->length - end) +
                     (start ? letters_beside(bytes + start - 1, -1, start) : 0);
    double bits = (double)(letters * BITS_PER_LETTER);

    /* The NULs around a C string are evidence too. */
    start -= start > 0 && bytes[start - 1] == 0;
    end += end < data->length && bytes[end] == 0;
    /* Each byte is counted once more than it is seen, since the sample is small. */
    for (size_t byte = 0; byte < 256; byte++)
        counts[class_of((uint8_t)byte)]++;
    for (size_t at = from; at < to; at++)
        counts[class_of(bytes[at])] += at < start || at >= end;
    for (size_t at = start; at < end; at++) {
        if (is_printable(bytes[at]) || bytes[at] == 0)
            bits += log2(total / counts[class_of(bytes[at])]);
    }
    return bits < UNLIKELY_BITS;
}
