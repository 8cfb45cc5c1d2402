#include "validators/checkers/nki_dataset/secrets/lookalikes.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "validators/base/text.h"

/* Only this much of the line on each side is looked at, so a long line costs linear time. */
enum { CONTEXT_BYTES = 48 };

/* A match and its surroundings, in lower case. */
struct match {
    char before[CONTEXT_BYTES + 1], text[CONTEXT_BYTES + 1], after[CONTEXT_BYTES + 1];
};

typedef bool text_test(const char *text, const char *part);

static bool holds(const char *text, const char *part)
{
    return strstr(text, part);
}

/* The list ends with NULL. */
static bool any(text_test *test, const char *text, const char *const *parts)
{
    while (*parts && !test(text, *parts))
        parts++;
    return *parts;
}

#define ANY(test, text, ...) any(test, text, (const char *const[]){ __VA_ARGS__, NULL })

static void copy_line(char *out, const char *from, const char *end)
{
    for (size_t i = 0; i < CONTEXT_BYTES && from + i < end && from[i] != '\n'; i++)
        out[i] = (char)tolower((unsigned char)from[i]);
}

static struct match match_of(const struct kg_regex_search *search)
{
    const char *text = search->text.bytes, *start = text + search->start, *from = start;
    struct match match = { 0 };

    while (from > text && start - from < CONTEXT_BYTES && from[-1] != '\n')
        from--;
    copy_line(match.before, from, start);
    copy_line(match.text, start, text + search->end);
    copy_line(match.after, text + search->end, text + search->text.length);
    return match;
}

/* Whether the text ends with this word, and not with a longer one. */
static bool ends_with_word(const char *text, const char *word)
{
    size_t start = strlen(text) - strlen(word);
    return kg_text_ends_with(text, word) &&
           (start == 0 || !isalpha((unsigned char)text[start - 1]));
}

static void cut_from_end(char *text, const char *characters)
{
    for (size_t length = strlen(text); length > 0 && strchr(characters, text[length - 1]);)
        text[--length] = '\0';
}

static bool is_part_of_a_longer_number(const struct match *match)
{
    size_t length = strlen(match->before);

    return (length > 1 && match->before[length - 1] == '.' &&
            isdigit((unsigned char)match->before[length - 2])) ||
           (match->after[0] == '.' && isdigit((unsigned char)match->after[1]));
}

static bool is_public_link(const struct match *match)
{
    size_t start = strlen(match->before);

    while (start > 0 && (isalnum((unsigned char)match->before[start - 1]) ||
                         strchr(".-", match->before[start - 1])))
        start--;
    const char *subdomain = match->before + start;
    return kg_text_equal(match->text, "amazon.com/") &&
           (ANY(kg_text_equal, subdomain, "", "www.", "aws.", "developer.") ||
            kg_text_ends_with(subdomain, ".aws."));
}

static bool is_near_an_account_word(const struct match *match)
{
    return ANY(holds, match->before, "account", "acct") ||
           ANY(holds, match->after, "account", " arn", "_arn", "\"arn", "(arn");
}

/* False unless they are four bytes, written as an address writes them. */
static bool read_address(const char *text, unsigned long bytes[4])
{
    for (size_t i = 0; i < 4; i++) {
        char *end;
        bytes[i] = strtoul(text, &end, 10);
        if (end == text || bytes[i] > 255 || (*text == '0' && end > text + 1))
            return false;
        text = end + (*end == '.');
    }
    return true;
}

static bool is_private(const unsigned long bytes[4])
{
    return bytes[0] == 10 || (bytes[0] == 172 && bytes[1] / 16 == 1) ||
           (bytes[0] == 192 && bytes[1] == 168);
}

/* This host, a netmask, a multicast group and a link-local service are the same everywhere. */
static bool names_no_machine(const unsigned long bytes[4])
{
    return bytes[0] == 0 || bytes[0] == 127 || bytes[0] >= 224 ||
           (bytes[0] == 169 && bytes[1] == 254);
}

/* `label` is what comes before, less the punctuation between a name and its value. */
static bool is_called_a_version(const struct match *match, const char *label)
{
    return ANY(kg_text_ends_with, match->before, "==", ">=", "<=", "~=", "!=") ||
           ANY(kg_text_ends_with, label, "version", "release", "sdk", "cu11", "cu12", "cu13") ||
           ANY(kg_text_starts_with, match->after, "-py", "-cp", ".dist-info", ".post", ".dev", "+");
}

static bool is_called_an_address(const struct match *match, const char *label)
{
    return ANY(kg_text_ends_with, match->before, "://", "@") ||
           ANY(kg_text_ends_with, label, "host", "hostname", "addr", "address", "server") ||
           ANY(ends_with_word, label, "ip", "ssh", "ping", "node") ||
           (match->after[0] == ':' && isdigit((unsigned char)match->after[1]));
}

/* What the line calls the number decides. Failing that, a version starts with one digit,
 * ends in 0 or has only small parts. */
static bool is_harmless_dotted_number(const struct match *match)
{
    char label[sizeof match->before];
    unsigned long bytes[4];

    cut_from_end(memcpy(label, match->before, sizeof label), " \t\"':=_-(`*|");
    if (!read_address(match->text, bytes) || is_part_of_a_longer_number(match) ||
        names_no_machine(bytes) || is_called_a_version(match, label))
        return true;
    if (is_private(bytes) || (bytes[3] != 0 && is_called_an_address(match, label)))
        return false;
    /* EC2 has addresses that start with 3, and none that start with another single digit. */
    return (bytes[0] < 10 && (bytes[0] != 3 || kg_text_ends_with(match->before, "-"))) ||
           bytes[3] == 0 || (bytes[0] | bytes[1] | bytes[2] | bytes[3]) < 32;
}

bool kg_nki_is_lookalike(enum kg_nki_rule rule, const struct kg_regex_search *search)
{
    struct match match = match_of(search);

    switch (rule) {
    case KG_NKI_INTERNAL_URL:
        return is_public_link(&match);
    case KG_NKI_ACCOUNT_ID:
        return is_part_of_a_longer_number(&match) || !is_near_an_account_word(&match);
    case KG_NKI_ARN:
        return kg_text_starts_with(match.after, "iam::aws:"); /* a policy that AWS publishes */
    case KG_NKI_IP_ADDRESS:
        return is_harmless_dotted_number(&match);
    default:
        return false;
    }
}
