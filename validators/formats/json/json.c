#include "validators/formats/json/json.h"

#include <endian.h>
#include <string.h>
#include <unistr.h>

#include "validators/base/text.h"
#include "validators/formats/json/private.h"
#include "validators/formats/number.h"

#define EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))

/* Each read_ function takes the place to start at, and returns the place after what it read, or
 * NULL once it has set the error. */
struct reader {
    const char *text, *end;
    /* The line's start, moved on by each UTF-8 continuation byte: a column is one subtraction. */
    const char *margin;
    uint32_t line;
    struct kg_builder builder;
    struct kg_error *err;
};

static const char *located(const struct reader *reader, const char *at)
{
    kg_text_locate(reader->text, (size_t)(at - reader->text), &reader->err->line,
                   &reader->err->column);
    return NULL;
}

static const char *fault(const struct reader *reader, const char *at, const char *message)
{
    kg_error_set(reader->err, "%s", message);
    return located(reader, at);
}

static const char *unexpected(const struct reader *reader, const char *at, const char *expected)
{
    kg_json_fault_unexpected(at, reader->end, expected, reader->err);
    return located(reader, at);
}

static inline char peek(const struct reader *reader, const char *at)
{
    return (char)(at < reader->end ? *at : 0);
}

static inline uint64_t word_at(const char *at)
{
    uint64_t word;

    memcpy(&word, at, sizeof word);
    return le64toh(word);
}

static inline struct kg_node node_at(const struct reader *reader, const char *at, enum kg_type type)
{
    return (struct kg_node){ .text = at,
                             .line = reader->line,
                             .column = (uint32_t)(at - reader->margin) + 1,
                             .tag = (uint8_t)type };
}

static inline const char *skip_indent(const char *at, const char *end)
{
    for (; end - at >= 8; at += 8) {
        uint64_t others = word_at(at) ^ EACH_BYTE(' ');
        if (others)
            return at + __builtin_ctzll(others) / 8;
    }
    return at;
}

static inline const char *skip_space(struct reader *reader, const char *at)
{
    while (at < reader->end && (uint8_t)*at <= ' ') {
        if (*at == '\n' || (*at == '\r' && peek(reader, at + 1) != '\n')) {
            reader->line++;
            reader->margin = at + 1;
            at = skip_indent(at + 1, reader->end);
        } else if (*at == ' ' || *at == '\t' || *at == '\r') {
            at++;
        } else {
            break;
        }
    }
    return at;
}

/* Stops at a quote, a backslash, a control character or a byte outside ASCII. */
static inline const char *skip_plain(const char *at, const char *end)
{
    for (; end - at >= 8; at += 8) {
        uint64_t word = word_at(at);
        /* A borrow can only mark bytes after the first true stop. */
        uint64_t stops = ((word ^ EACH_BYTE('"')) - EACH_BYTE(1)) |
                         ((word ^ EACH_BYTE('\\')) - EACH_BYTE(1)) | (word - EACH_BYTE(' ')) | word;
        if (stops & EACH_BYTE(0x80))
            return at + __builtin_ctzll(stops & EACH_BYTE(0x80)) / 8;
    }
    while (at < end && (int8_t)*at >= ' ' && *at != '"' && *at != '\\')
        at++;
    return at;
}

/* The value of the \uXXXX at `at`, or -1. */
static int32_t code_unit(const char *at, const char *end)
{
    int32_t unit = 0;

    if (end - at < 6 || at[0] != '\\' || at[1] != 'u')
        return -1;
    for (int i = 2; i < 6; i++) {
        int letter = at[i] | 0x20;
        if (at[i] >= '0' && at[i] <= '9')
            unit = unit * 16 + at[i] - '0';
        else if (letter >= 'a' && letter <= 'f')
            unit = unit * 16 + letter - 'a' + 10;
        else
            return -1;
    }
    return unit;
}

/* What a backslash and this letter stand for, or 0. */
static char escaped(char letter)
{
    static const char meanings[256] = { ['"'] = '"',  ['\\'] = '\\', ['/'] = '/',  ['b'] = '\b',
                                        ['f'] = '\f', ['n'] = '\n',  ['r'] = '\r', ['t'] = '\t' };
    return meanings[(uint8_t)letter];
}

/* u8_uctomb refuses a lone surrogate, which Python's JSON allows. */
static char *put_code_point(char *out, int32_t c)
{
    if (c < 0xd800 || c > 0xdfff)
        return out + u8_uctomb((uint8_t *)out, (ucs4_t)c, 4);
    *out++ = (char)0xed;
    *out++ = (char)(0x80 | (c >> 6 & 0x3f));
    *out++ = (char)(0x80 | (c & 0x3f));
    return out;
}

/* The escapes are known to be sound, and none is shorter than what it stands for. */
static void unescape(struct kg_arena *arena, struct kg_node *string)
{
    const char *at = string->text, *end = at + string->size;
    char *out = kg_arena_alloc(arena, string->size, 1);

    string->text = out;
    while (at < end) {
        if (*at != '\\') {
            *out++ = *at++;
        } else if (at[1] != 'u') {
            *out++ = escaped(at[1]);
            at += 2;
        } else {
            int32_t c = code_unit(at, end), low = code_unit(at + 6, end);
            bool pair = (c & ~0x3ff) == 0xd800 && (low & ~0x3ff) == 0xdc00;
            out = put_code_point(out, pair ? 0x10000 + ((c & 0x3ff) << 10 | (low & 0x3ff)) : c);
            at += pair ? 12 : 6;
        }
    }
    string->size = (uint32_t)(out - string->text);
}

static const char *read_escape(const struct reader *reader, const char *at)
{
    if (escaped(peek(reader, at + 1)))
        return at + 2;
    if (code_unit(at, reader->end) >= 0)
        return at + 6;
    if (!memchr(at, '"', (size_t)(reader->end - at)))
        return unexpected(reader, reader->end, "the rest of a string");
    if (at[1] == 'u')
        return fault(reader, at, "\\u must be followed by four hexadecimal digits");
    return fault(reader, at, "unknown escape in a string; a backslash is written \\\\");
}

/* One character of a string that is neither plain nor an escape. */
static const char *read_character(struct reader *reader, const char *at)
{
    ucs4_t c;
    int length = at < reader->end ? u8_mbtoucr(&c, (const uint8_t *)at, reader->end - at) : -1;

    if (length < 0)
        return unexpected(reader, length == -2 ? reader->end : at, "the rest of a string");
    if (c == '\n' || c == '\r')
        return fault(reader, at, "a line break inside a string; close the quote, or write \\n");
    if (c < ' ') {
        kg_error_set(reader->err, "a raw control character inside a string; write \\u%04x", c);
        return located(reader, at);
    }
    reader->margin += length - 1;
    return at + length;
}

static inline const char *read_string(struct reader *reader, const char *at)
{
    struct kg_node string = node_at(reader, at, KG_STRING);
    bool has_escape = false;

    string.text = ++at;
    while (at = skip_plain(at, reader->end), peek(reader, at) != '"') {
        bool is_escape = peek(reader, at) == '\\';
        has_escape |= is_escape;
        at = is_escape ? read_escape(reader, at) : read_character(reader, at);
        if (!at)
            return NULL;
    }
    string.size = (uint32_t)(at - string.text);
    if (has_escape)
        unescape(reader->builder.arena, &string);
    kg_builder_push(&reader->builder, string);
    return at + 1;
}

static inline const char *read_word(struct reader *reader, const char *at, const char *word,
                                    enum kg_type type)
{
    struct kg_node node = node_at(reader, at, type);
    size_t length = strlen(word), left = (size_t)(reader->end - at);

    if (left < length || memcmp(at, word, length) != 0) {
        bool cut_short = left < length && memcmp(at, word, left) == 0;
        return unexpected(reader, cut_short ? reader->end : at, "a value");
    }
    node.size = (uint32_t)length;
    kg_builder_push(&reader->builder, node);
    return at + length;
}

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline const char *read_digits(const struct reader *reader, const char *at)
{
    const char *start = at;

    while (is_digit(peek(reader, at)))
        at++;
    return at > start ? at : unexpected(reader, at, "a digit");
}

static const char *read_number(struct reader *reader, const char *at)
{
    struct kg_node number = node_at(reader, at, KG_INT);
    const char *digits = at + (*at == '-');

    if (!is_digit(peek(reader, digits)))
        return read_word(reader, at, "-Infinity", KG_FLOAT);
    at = read_digits(reader, digits);
    if (*digits == '0' && at - digits > 1)
        return fault(reader, number.text, "a number must not have a leading zero");
    if (peek(reader, at) == '.') {
        number.tag = KG_FLOAT;
        at = read_digits(reader, at + 1);
    }
    if (at && (peek(reader, at) | 0x20) == 'e') {
        char sign = peek(reader, at + 1);
        number.tag = KG_FLOAT;
        at = read_digits(reader, at + 1 + (sign == '+' || sign == '-'));
    }
    if (!at)
        return NULL;
    if (number.tag == KG_INT && at - digits > KG_MAX_INTEGER_DIGITS) {
        kg_error_set(reader->err, "an integer has more than %d digits", KG_MAX_INTEGER_DIGITS);
        return located(reader, number.text);
    }
    number.size = (uint32_t)(at - number.text);
    kg_builder_push(&reader->builder, number);
    return at;
}

/* A key, its colon and the space after that. */
static inline const char *read_key(struct reader *reader, const char *at)
{
    if (peek(reader, at) != '"')
        return unexpected(reader, at, "a key in double quotes");
    at = read_string(reader, at);
    if (!at)
        return NULL;
    at = skip_space(reader, at);
    if (peek(reader, at) != ':')
        return unexpected(reader, at, "':' after the key");
    return skip_space(reader, at + 1);
}

/* False only if no two of the mapping's keys can be equal: most differ in length or at an end. */
static bool may_repeat_a_key(const struct kg_builder *builder, size_t start)
{
    uint64_t seen[16] = { 0 };

    for (size_t i = start; i < builder->count; i += 2) {
        const uint8_t *text = (const uint8_t *)builder->stack[i].text;
        uint32_t size = builder->stack[i].size;
        uint32_t mark =
            size ? size << 24 | text[0] << 16 | text[size / 2] << 8 | text[size - 1] : 0;
        uint32_t bit = mark * 0x9e3779b1U >> 22;
        if (seen[bit / 64] >> bit % 64 & 1)
            return true;
        seen[bit / 64] |= UINT64_C(1) << bit % 64;
    }
    return false;
}

static const char *read_value(struct reader *reader, const char *at, unsigned depth);

static const char *read_collection(struct reader *reader, const char *at, unsigned depth)
{
    bool is_map = *at == '{';
    char closer = is_map ? '}' : ']';
    struct kg_node collection = node_at(reader, at, is_map ? KG_MAP : KG_LIST);
    size_t start = reader->builder.count;

    if (depth == KG_MAX_DEPTH) {
        kg_error_set(reader->err, "nesting is deeper than %d levels", KG_MAX_DEPTH);
        return located(reader, at);
    }
    at = skip_space(reader, at + 1);
    while (peek(reader, at) != closer) {
        if (is_map)
            at = read_key(reader, at);
        if (at)
            at = read_value(reader, at, depth + 1);
        if (!at)
            return NULL;
        const char *after = skip_space(reader, at);
        if (peek(reader, after) == closer) {
            at = after;
            break;
        }
        if (peek(reader, after) != ',')
            return unexpected(reader, after, is_map ? "',' or '}'" : "',' or ']'");
        at = skip_space(reader, after + 1);
        if (peek(reader, at) == closer)
            return fault(reader, after, "a trailing comma, which JSON does not allow");
    }
    if (is_map && may_repeat_a_key(&reader->builder, start))
        kg_builder_drop_duplicates(&reader->builder, start);
    kg_builder_close(&reader->builder, start, collection);
    return at + 1;
}

static const char *read_value(struct reader *reader, const char *at, unsigned depth)
{
    char first = peek(reader, at);

    switch (first) {
    case '"':
        return read_string(reader, at);
    case '{':
    case '[':
        return read_collection(reader, at, depth);
    case 't':
        return read_word(reader, at, "true", KG_BOOL);
    case 'f':
        return read_word(reader, at, "false", KG_BOOL);
    case 'n':
        return read_word(reader, at, "null", KG_NULL);
    case 'N':
        return read_word(reader, at, "NaN", KG_FLOAT);
    case 'I':
        return read_word(reader, at, "Infinity", KG_FLOAT);
    default:
        return first == '-' || is_digit(first) ? read_number(reader, at)
                                               : unexpected(reader, at, "a value");
    }
}

static const char *read_document(struct reader *reader)
{
    const char *at = skip_space(reader, reader->text);

    if (at == reader->end)
        return fault(reader, reader->text, "the file is empty; expected a JSON value");
    at = read_value(reader, at, 0);
    if (!at)
        return NULL;
    at = skip_space(reader, at);
    if (peek(reader, at) == '{' || peek(reader, at) == '[')
        return fault(reader, at, "a second value follows the first; a JSON file holds one");
    return at == reader->end ? at : unexpected(reader, at, "the end of the file");
}

enum kg_result kg_json_load(const char *text, size_t length, struct kg_json_options options,
                            struct kg_arena *arena, struct kg_document *document,
                            struct kg_error *err)
{
    if (length >= KG_MAX_DOCUMENT_BYTES)
        return kg_error_at(err, 1, 1, "the file is too large: JSON is read up to %d GiB",
                           (int)(KG_MAX_DOCUMENT_BYTES >> 30));
    if (length == 0)
        text = "";
    if (kg_json_fault_encoding(text, length, err) != KG_OK)
        return KG_FAILED;
    if (length >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0) {
        if (!options.skip_bom)
            return kg_error_at(err, 1, 1,
                               "the file starts with a byte order mark (BOM), which Python's "
                               "JSON reader refuses; save it as UTF-8 without one");
        text += 3;
        length -= 3;
    }

    struct reader reader = { text, text + length, text, 1, { .arena = arena }, err };
    bool loaded = read_document(&reader) != NULL;
    if (loaded)
        *document = kg_builder_document(&reader.builder);
    kg_builder_free(&reader.builder);
    return loaded ? KG_OK : KG_FAILED;
}
