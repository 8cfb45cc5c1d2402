/* Where a run of like bytes ends, found 16 bytes at a time with SSE2, which every x86-64 has.
 * Each reads up to 48 bytes past the run. KG_PORTABLE builds what other processors get. */
#ifndef KG_FORMATS_YAML_FAST_RUNS_H
#define KG_FORMATS_YAML_FAST_RUNS_H

#include "validators/base/memory.h"

/* A word is bytes that mean nothing inside a plain scalar: from '-' to '~', except ':' and, in a
 * flow collection, any of "[]{}?". */
static inline const char *kg_runs_word_end(const char *at, bool in_flow);
static inline const char *kg_runs_spaces_end(const char *at);

/* A bit for each of the next 32 bytes that is not a digit, a dot or the slash between them. */
static inline uint32_t kg_runs_number_stops(const char *at);

enum { KG_RUNS_LONG_LINE = 48 };

/* How many bytes two texts have in common at their starts, up to KG_RUNS_LONG_LINE. */
static inline size_t kg_runs_same(const char *a, const char *b);

#if defined(__SSE2__) && !defined(KG_PORTABLE)

#include <emmintrin.h>

static inline __m128i kg_runs_equal(__m128i bytes, char byte)
{
    return _mm_cmpeq_epi8(bytes, _mm_set1_epi8(byte));
}

/* A bit for each of 16 bytes that is no part of a word. */
static inline uint32_t kg_runs_stops(const char *at, bool in_flow)
{
    __m128i bytes = _mm_loadu_si128((const __m128i *)at);
    /* Adding 1 makes DEL negative, as what is not ASCII already is; 0xff becomes 0. */
    __m128i words = _mm_cmpgt_epi8(_mm_add_epi8(bytes, _mm_set1_epi8(1)), _mm_set1_epi8('-'));

    words = _mm_andnot_si128(kg_runs_equal(bytes, ':'), words);
    if (in_flow) {
        __m128i braces = _mm_or_si128(bytes, _mm_set1_epi8('{' - '['));
        braces = _mm_or_si128(kg_runs_equal(braces, '{'), kg_runs_equal(braces, '}'));
        words = _mm_andnot_si128(_mm_or_si128(braces, kg_runs_equal(bytes, '?')), words);
    }
    return (uint32_t)_mm_movemask_epi8(words) ^ 0xffff;
}

static inline const char *kg_runs_word_end(const char *at, bool in_flow)
{
    uint32_t stops;

    while (!(stops = kg_runs_stops(at, in_flow)))
        at += 16;
    return at + (unsigned)__builtin_ctz(stops);
}

static inline uint32_t kg_runs_number_bytes(const char *at)
{
    __m128i bytes = _mm_loadu_si128((const __m128i *)at);
    /* With '9' moved to the top, one signed comparison tests both ends of the range. */
    __m128i moved = _mm_add_epi8(bytes, _mm_set1_epi8(INT8_MAX - '9'));

    return (uint32_t)_mm_movemask_epi8(_mm_cmpgt_epi8(moved, _mm_set1_epi8(INT8_MAX - '9' + '-')));
}

static inline uint32_t kg_runs_number_stops(const char *at)
{
    return ~(kg_runs_number_bytes(at) | kg_runs_number_bytes(at + 16) << 16);
}

static inline uint64_t kg_runs_same_bytes(const char *a, const char *b)
{
    return (uint32_t)_mm_movemask_epi8(
        _mm_cmpeq_epi8(_mm_loadu_si128((const __m128i *)a), _mm_loadu_si128((const __m128i *)b)));
}

static inline size_t kg_runs_same(const char *a, const char *b)
{
    return (unsigned)__builtin_ctzll(~(kg_runs_same_bytes(a, b) |
                                       kg_runs_same_bytes(a + 16, b + 16) << 16 |
                                       kg_runs_same_bytes(a + 32, b + 32) << 32));
}

static inline const char *kg_runs_spaces_end(const char *at)
{
    for (;; at += 16) {
        __m128i spaces = kg_runs_equal(_mm_loadu_si128((const __m128i *)at), ' ');
        uint32_t others = (uint32_t)_mm_movemask_epi8(spaces) ^ 0xffff;
        if (others)
            return at + (unsigned)__builtin_ctz(others);
    }
}

#else

static inline const char *kg_runs_word_end(const char *at, bool in_flow)
{
    for (;; at++) {
        char brace = (char)(*at | ('{' - '['));
        if (*at < '-' || *at > '~' || *at == ':' ||
            (in_flow && (brace == '{' || brace == '}' || *at == '?')))
            return at;
    }
}

static inline uint32_t kg_runs_number_stops(const char *at)
{
    uint32_t stops = 0;

    for (unsigned i = 0; i < 32; i++)
        stops |= (uint32_t)(at[i] < '.' || at[i] > '9') << i;
    return stops;
}

static inline size_t kg_runs_same(const char *a, const char *b)
{
    size_t same = 0;

    while (same < KG_RUNS_LONG_LINE && a[same] == b[same])
        same++;
    return same;
}

static inline const char *kg_runs_spaces_end(const char *at)
{
    while (*at == ' ')
        at++;
    return at;
}

#endif
#endif
