#include "validators/checkers/nki_dataset/secrets/prefilter.h"

#include <string.h>

/* A comparison gives all ones in each lane where it holds. */
typedef signed char lanes __attribute__((vector_size(16)));

/* How far past its first byte a fragment reaches. */
enum { WIDTH = sizeof(lanes), REACH = 8 };

static inline lanes load(const char *at)
{
    lanes bytes;

    memcpy(&bytes, at, sizeof bytes);
    return bytes;
}

/* \d takes the digits of every script, so any byte past ASCII might be part of one. */
static inline lanes digits(const char *at)
{
    lanes bytes = load(at);
    return ((bytes >= '0') & (bytes <= '9')) | (bytes < 0);
}

/* In each lane, the fragments that start there. */
static inline lanes fragments_at(const char *at)
{
    lanes a = load(at), b = load(at + 1), c = load(at + 2), d = load(at + 3);
    lanes two_digits = digits(at) & digits(at + 2);

    lanes domain = (a == '.') & (((b == 'c') & (d == 'm')) | ((b == 'd') & (d == 'v')));
    lanes id_prefix = ((a == 'i') | (a == 'r')) & (b == '-') & (c == '0');
    lanes arn = (b == 'n') & (c == ':') & (d == 'a');
    lanes long_number = two_digits & digits(at + 1) & digits(at + 3) & digits(at + 4) &
                        digits(at + 5) & digits(at + REACH);
    lanes ends_soon =
        (d == '.') | (load(at + 4) == '.') | (load(at + 5) == '.') | ((c | d | load(at + 4)) < 0);
    lanes key = ((a == 'A') & (c == 'I') & (d == 'A')) | ((a == 'E') & (b == ' ') & (c == 'K')) |
                (((a | ' ') == 'c') & ((b | ' ') == 'r') & ((d | ' ') == 't'));
    lanes token = ((a == 'g') & (b == 'h') & (d == '_')) | ((a == 'h') & (b == 'f') & (c == '_')) |
                  ((a == 'b') & (b == '_') & (c == 'p') & (d == 'a'));
    return (key & KG_NKI_FRAGMENT_KEY) | (token & KG_NKI_FRAGMENT_TOKEN) |
           (domain & KG_NKI_FRAGMENT_DOMAIN) | (id_prefix & KG_NKI_FRAGMENT_ID_PREFIX) |
           (arn & KG_NKI_FRAGMENT_ARN) | (long_number & KG_NKI_FRAGMENT_LONG_NUMBER) |
           (two_digits & (b == '.') & ends_soon & KG_NKI_FRAGMENT_DOTTED_NUMBER);
}

static inline bool any(lanes found)
{
    uint64_t halves[2];

    memcpy(halves, &found, sizeof halves);
    return halves[0] | halves[1];
}

struct kg_nki_fragments kg_nki_prefilter(struct kg_regex_text text)
{
    struct kg_nki_fragments fragments = { 0 };
    lanes kinds = { 0 };

    for (size_t at = 0; at < text.length; at += WIDTH) {
        const char *block = text.bytes + at;
        size_t left = text.length - at;
        char padded[WIDTH + REACH];
        if (left < sizeof padded)
            block = memcpy(memset(padded, 0, sizeof padded), block, left);
        lanes found = fragments_at(block);
        if (any(found)) {
            kinds |= found;
            fragments.first = fragments.end ? fragments.first : at;
            fragments.end = at + (left < WIDTH ? left : WIDTH);
        }
    }
    for (size_t lane = 0; lane < WIDTH; lane++)
        fragments.kinds |= (unsigned char)kinds[lane];
    return fragments;
}
