#include "validators/formats/number.h"

#include <inttypes.h>
#include <math.h>
#include <openssl/bn.h>
#include <stdlib.h>
#include <string.h>

/* An integer's text, less its sign and the prefix that gave the base. */
struct digits {
    const char *at, *end;
    unsigned base;
    bool negative;
};

static struct digits digits_of(const struct kg_node *node)
{
    struct digits digits = { node->text, node->text + node->size, 10, node->text[0] == '-' };

    if (*digits.at == '-' || *digits.at == '+')
        digits.at++;
    if (digits.end - digits.at > 1 && *digits.at == '0') {
        char prefix = digits.at[1];
        digits.base = prefix == 'x' ? 16 : prefix == 'b' ? 2 : 8;
        digits.at += digits.base == 8 ? 1 : 2;
    }
    return digits;
}

/* The next step of value = value * base + digit. A ":59" is one digit of base 60. */
static bool next_digit(struct digits *digits, unsigned *base, unsigned *digit)
{
    while (digits->at < digits->end && *digits->at == '_')
        digits->at++;
    if (digits->at == digits->end)
        return false;
    char c = *digits->at++;
    if (c != ':') {
        *base = digits->base;
        *digit = (unsigned)(c <= '9' ? c - '0' : (c | 0x20) - 'a' + 10);
        return true;
    }
    *base = 60;
    for (*digit = 0; digits->at < digits->end && *digits->at != ':'; digits->at++)
        *digit = *digit * 10 + (unsigned)(*digits->at - '0');
    return true;
}

static bool integer_fits(const struct kg_node *node, int64_t *value)
{
    struct digits digits = digits_of(node);
    int64_t magnitude = 0;

    for (unsigned base, digit; next_digit(&digits, &base, &digit);) {
        if (__builtin_mul_overflow(magnitude, base, &magnitude) ||
            __builtin_add_overflow(magnitude, digit, &magnitude))
            return false;
    }
    *value = digits.negative ? -magnitude : magnitude;
    return true;
}

static void append_big_integer(struct kg_buffer *out, const struct kg_node *node)
{
    struct digits digits = digits_of(node);
    BIGNUM *value = BN_new();

    for (unsigned base, digit; value && next_digit(&digits, &base, &digit);) {
        if (!BN_mul_word(value, base) || !BN_add_word(value, digit))
            kg_memory_exhausted();
    }
    char *decimal = value ? BN_bn2dec(value) : NULL;
    if (!decimal)
        kg_memory_exhausted();
    kg_buffer_printf(out, "%s%s", digits.negative ? "-" : "", decimal);
    OPENSSL_free(decimal);
    BN_free(value);
}

static bool boolean_value(const struct kg_node *node)
{
    char first = (char)(node->text[0] | 0x20);
    return first == 't' || first == 'y' || (first == 'o' && node->size == 2);
}

static double float_value(const struct kg_node *node)
{
    char small[64], *text = node->size < sizeof small ? small : kg_memory_alloc(node->size + 1, 1);
    size_t length = 0;

    for (size_t i = 0; i < node->size; i++) {
        if (node->text[i] != '_')
            text[length++] = node->text[i];
    }
    text[length] = '\0';

    char *rest = text + (*text == '-' || *text == '+');
    if (*rest == '.' && rest[1] > '9' && (rest[1] | 0x20) != 'e')
        rest++; /* strtod knows .inf and .nan without the dot */
    double value = strtod(rest, &rest);
    while (*rest == ':')
        value = value * 60 + strtod(rest + 1, &rest);
    if (text != small)
        free(text);
    return node->text[0] == '-' ? -value : value;
}

bool kg_number_is(const struct kg_node *node)
{
    enum kg_type type = kg_node_type(node);
    return type == KG_INT || type == KG_FLOAT;
}

/* It is kept out of line, so that the common case saves no registers for it. */
__attribute__((noinline)) static bool is_other_int64(const struct kg_node *node, int64_t *value)
{
    enum kg_type type = kg_node_type(node);

    if (type == KG_BOOL)
        *value = boolean_value(node);
    return type == KG_BOOL || (type == KG_INT && integer_fits(node, value));
}

bool kg_number_int64(const struct kg_node *node, int64_t *value)
{
    return kg_number_is_short(node, value) || is_other_int64(node, value);
}

double kg_number_double(const struct kg_node *node)
{
    struct kg_buffer decimal = { 0 };
    int64_t integer;

    if (kg_number_is_short(node, &integer))
        return (double)integer;
    enum kg_type type = kg_node_type(node);
    if (type == KG_FLOAT)
        return float_value(node);
    if (type == KG_BOOL)
        return boolean_value(node);
    if (type != KG_INT)
        return NAN;
    if (integer_fits(node, &integer))
        return (double)integer;
    append_big_integer(&decimal, node);
    double value = strtod(decimal.data, NULL);
    kg_buffer_free(&decimal);
    return value;
}

void kg_number_append(struct kg_buffer *out, const struct kg_node *node)
{
    int64_t integer;

    if (kg_number_int64(node, &integer)) {
        kg_buffer_printf(out, "%" PRId64, integer);
    } else if (kg_node_type(node) == KG_INT) {
        append_big_integer(out, node);
    } else {
        double value = kg_number_double(node) + 0.0; /* -0 becomes 0 */
        kg_buffer_printf(out, value == floor(value) ? "%.0f" : "%.17g", value);
    }
}

/* For two whole numbers of one sign that round to the same double. */
static enum kg_order compare_digits(const struct kg_node *a, const struct kg_node *b)
{
    struct kg_buffer left = { 0 }, right = { 0 };

    kg_number_append(&left, a);
    kg_number_append(&right, b);
    int order = left.length == right.length ? strcmp(left.data, right.data)
                                            : (left.length > right.length ? 1 : -1);
    if (left.data[0] == '-')
        order = -order;
    kg_buffer_free(&left);
    kg_buffer_free(&right);
    return (order > 0) - (order < 0);
}

enum kg_order kg_number_compare(const struct kg_node *a, const struct kg_node *b)
{
    const double last_exact_integer = 0x1p53;
    double left = kg_number_double(a), right = kg_number_double(b);

    if (isnan(left) || isnan(right))
        return KG_UNORDERED;
    if (left != right || fabs(left) < last_exact_integer)
        return (left > right) - (left < right);
    /* An integer too large for a double is still nearer to zero than infinity. */
    int infinite = isinf(left) ? (kg_node_type(a) == KG_FLOAT) - (kg_node_type(b) == KG_FLOAT) : 0;
    if (infinite)
        return left > 0 ? infinite : -infinite;
    return compare_digits(a, b);
}

bool kg_node_truthy(const struct kg_node *node)
{
    if (!node)
        return false;
    /* The booleans that programs write need no typing. */
    if (node->tag == KG_UNTYPED && node->size == 4 && memcmp(node->text, "true", 4) == 0)
        return true;
    if (node->tag == KG_UNTYPED && node->size == 5 && memcmp(node->text, "false", 5) == 0)
        return false;
    switch (kg_node_type(node)) {
    case KG_NULL:
        return false;
    case KG_BOOL:
    case KG_INT:
    case KG_FLOAT:
        return kg_number_double(node) != 0;
    default:
        return node->size > 0;
    }
}
