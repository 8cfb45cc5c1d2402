#include "validators/formats/yaml/scalar.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "validators/base/memory.h"

#define DIGITS "0123456789"

struct cursor {
    const char *at, *end;
};

static bool take_one(struct cursor *text, const char *set)
{
    for (; text->at < text->end && *set; set++) {
        if (*text->at == *set) {
            text->at++;
            return true;
        }
    }
    return false;
}

static size_t take_all(struct cursor *text, const char *set)
{
    size_t count = 0;

    while (take_one(text, set))
        count++;
    return count;
}

static bool take_number(struct cursor *text, size_t min_digits, size_t max_digits, int *value)
{
    size_t count = 0;

    for (*value = 0; count < max_digits && take_one(text, DIGITS); count++)
        *value = *value * 10 + (text->at[-1] - '0');
    return count >= min_digits;
}

static bool at_end(const struct cursor *text)
{
    return text->at == text->end;
}

/* `words` are separated by single spaces. */
static bool is_one_of(struct cursor text, const char *words)
{
    size_t length = (size_t)(text.end - text.at);

    while (*words) {
        size_t size = strcspn(words, " ");
        if (size == length && memcmp(words, text.at, size) == 0)
            return true;
        words += size + (words[size] == ' ');
    }
    return false;
}

/* The word, which is in lower case, as it is or with a capital first. */
static inline bool is_word(struct cursor text, const char *word)
{
    size_t length = strlen(word);

    return (size_t)(text.end - text.at) == length && (*text.at | ('a' - 'A')) == *word &&
           memcmp(text.at + 1, word + 1, length - 1) == 0;
}

/* What follows a float's dot. */
static enum kg_type fraction_type(struct cursor text, bool allows_exponent)
{
    take_all(&text, DIGITS "_");
    if (allows_exponent && take_one(&text, "eE") &&
        !(take_one(&text, "+-") && take_all(&text, DIGITS)))
        return KG_STRING;
    return at_end(&text) ? KG_FLOAT : KG_STRING;
}

static enum kg_type dotted_type(struct cursor text, bool has_sign)
{
    if (is_one_of(text, has_sign ? "inf Inf INF" : "inf Inf INF nan NaN NAN"))
        return KG_FLOAT;
    return !has_sign && take_one(&text, DIGITS) ? fraction_type(text, true) : KG_STRING;
}

static enum kg_type number_type(struct cursor text)
{
    bool has_sign = take_one(&text, "+-"), base60 = false;

    if (take_one(&text, "."))
        return dotted_type(text, has_sign);
    struct cursor after_zero = text;
    bool leading_zero = take_one(&after_zero, "0");
    if (leading_zero) {
        const char *set = take_one(&after_zero, "x")   ? DIGITS "abcdefABCDEF_"
                          : take_one(&after_zero, "b") ? "01_"
                                                       : NULL;
        if (set)
            return take_all(&after_zero, set) && at_end(&after_zero) ? KG_INT : KG_STRING;
        take_all(&after_zero, "01234567_");
        if (at_end(&after_zero))
            return KG_INT;
    }
    if (!take_one(&text, DIGITS))
        return KG_STRING;
    take_all(&text, DIGITS "_");
    for (int sixtieths; take_one(&text, ":"); base60 = true) {
        if (!take_number(&text, 1, 2, &sixtieths) || sixtieths > 59)
            return KG_STRING;
    }
    if (take_one(&text, "."))
        return fraction_type(text, !base60);
    return at_end(&text) && !leading_zero ? KG_INT : KG_STRING;
}

static bool take_zone(struct cursor *text, struct tm *time)
{
    int hours, minutes = 0;

    take_all(text, " \t");
    if (take_one(text, "Z"))
        return true;
    if (!take_one(text, "+-") || !take_number(text, 1, 2, &hours) ||
        (take_one(text, ":") && !take_number(text, 2, 2, &minutes)))
        return false;
    time->tm_gmtoff = (hours * 60L + minutes) * 60;
    return true;
}

/* The fields are stored as written, not in struct tm's usual ranges. */
static bool parse_date(struct cursor text, struct tm *time)
{
    const char *start = text.at;

    if (!take_number(&text, 4, 4, &time->tm_year) || !take_one(&text, "-") ||
        !take_number(&text, 1, 2, &time->tm_mon) || !take_one(&text, "-") ||
        !take_number(&text, 1, 2, &time->tm_mday))
        return false;
    if (at_end(&text))
        return text.at - start == sizeof "YYYY-MM-DD" - 1;
    if (!(take_one(&text, "Tt") || take_all(&text, " \t")) ||
        !take_number(&text, 1, 2, &time->tm_hour) || !take_one(&text, ":") ||
        !take_number(&text, 2, 2, &time->tm_min) || !take_one(&text, ":") ||
        !take_number(&text, 2, 2, &time->tm_sec))
        return false;
    if (take_one(&text, "."))
        take_all(&text, DIGITS);
    return at_end(&text) || (take_zone(&text, time) && at_end(&text));
}

enum kg_type kg_yaml_scalar_type(const char *text, size_t length, enum kg_yaml_dialect dialect)
{
    static const char more_booleans[] = "FALSE TRUE yes Yes YES no No NO on On ON off Off OFF";
    struct cursor whole = { text, text + length };

    if (length == 0)
        return KG_NULL;
    if (*text <= '9') {
        size_t sign = *text == '-', end = sign;
        while (end < length && text[end] >= '0' && text[end] <= '9')
            end++;
        if (end == length && end > sign && (text[sign] != '0' || length == 1))
            return KG_INT;
        return end == 4 && parse_date(whole, &(struct tm){ 0 }) ? KG_DATE : number_type(whole);
    }
    if (length > sizeof "false" - 1)
        return KG_STRING;
    if (is_word(whole, "true") || is_word(whole, "false") ||
        (dialect == KG_YAML_PYYAML && is_one_of(whole, more_booleans)))
        return KG_BOOL;
    bool is_null = is_word(whole, "null") || (length == 4 && memcmp(text, "NULL", length) == 0);
    return is_null || (length == 1 && *text == '~') ? KG_NULL : KG_STRING;
}

static bool date_exists(struct cursor text)
{
    struct tm written = { 0 };

    parse_date(text, &written);
    struct tm day = { .tm_year = written.tm_year - 1900,
                      .tm_mon = written.tm_mon - 1,
                      .tm_mday = written.tm_mday };
    timegm(&day);
    return written.tm_year > 0 && day.tm_mon == written.tm_mon - 1 &&
           day.tm_mday == written.tm_mday && written.tm_hour < 24 && written.tm_min < 60 &&
           written.tm_sec < 60 && written.tm_gmtoff < 24L * 3600;
}

const char *kg_yaml_scalar_fault(const char *text, size_t length, enum kg_type type)
{
    struct cursor rest = { text, text + length };

    if (type == KG_DATE)
        return date_exists(rest) ? NULL : "there is no such date or time";
    if (type != KG_INT)
        return NULL;
    take_one(&rest, "+-");
    if (rest.end - rest.at > KG_MAX_INTEGER_DIGITS)
        return "the integer has too many digits";
    if (take_one(&rest, "0") && take_one(&rest, "xb") && take_all(&rest, "_") && at_end(&rest))
        return "the integer has no digits";
    return NULL;
}
