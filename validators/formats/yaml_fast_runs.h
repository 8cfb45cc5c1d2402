/* Where a run of like bytes ends, found 16 bytes at a time with SSE2, which every x86-64 has.
 * Each reads up to 32 bytes past the run. KG_PORTABLE builds what other processors get. */
#ifndef KG_FORMATS_YAML_FAST_RUNS_H
#define KG_FORMATS_YAML_FAST_RUNS_H

#include "validators/base/memory.h"

/* A word is bytes that mean nothing inside a plain scalar: from '-' to '~', except ':' and, in a
 * flow collection, any of "[]{}?". */
static inline const char *kg_runs_word_end(const char *at, bool in_flow);
/* The same outside a flow collection, where words are often long. */
static inline const char *kg_runs_long_word_end(const char *at);
static inline const char *kg_runs_spaces_end(const char *at);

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
    __m128i stops = _mm_cmplt_epi8(_mm_add_epi8(bytes, _mm_set1_epi8(1)), _mm_set1_epi8('-' + 1));

    stops = _mm_or_si128(stops, kg_runs_equal(bytes, ':'));
    if (in_flow) {
        __m128i braces = _mm_or_si128(bytes, _mm_set1_epi8('{' - '['));
        braces = _mm_or_si128(kg_runs_equal(braces, '{'), kg_runs_equal(braces, '}'));
        stops = _mm_or_si128(stops, _mm_or_si128(braces, kg_runs_equal(bytes, '?')));
    }
    return (uint32_t)_mm_movemask_epi8(stops);
}

static inline const char *kg_runs_word_end(const char *at, bool in_flow)
{
    uint32_t stops;

    while (!(stops = kg_runs_stops(at, in_flow)))
        at += 16;
    return at + (unsigned)__builtin_ctz(stops);
}

static inline const char *kg_runs_long_word_end(const char *at)
{
    uint32_t stops;

    while (!(stops = kg_runs_stops(at, false) | kg_runs_stops(at + 16, false) << 16))
        at += 32;
    return at + (unsigned)__builtin_ctz(stops);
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

static inline const char *kg_runs_long_word_end(const char *at)
{
    return kg_runs_word_end(at, false);
}

static inline const char *kg_runs_spaces_end(const char *at)
{
    while (*at == ' ')
        at++;
    return at;
}

#endif
#endif
