/* Regular expressions in Python's dialect, on PCRE2. A search has a budget of steps that grows with
 * the text, so a runaway pattern gives up, and does so at the same point on any machine. */
#ifndef KG_FORMATS_REGEX_REGEX_H
#define KG_FORMATS_REGEX_REGEX_H

#include "validators/base/arena.h"
#include "validators/base/error.h"

/* A step is about a nanosecond. Ordinary patterns take under ten for a byte. */
enum { KG_REGEX_BASE_STEPS = 50000000, KG_REGEX_STEPS_PER_BYTE = 64 };

/* Immutable, so threads may share one. */
struct kg_regex;

/* NULL on failure. The message never quotes the pattern, which can be a confidential name. */
struct kg_regex *kg_regex_new(const char *pattern, size_t length, struct kg_error *err);
void kg_regex_free(struct kg_regex *regex);

/* Valid UTF-8: a search does not check it again. */
struct kg_regex_text {
    const char *bytes;
    size_t length;
};

/* The bytes themselves if they are UTF-8; otherwise a copy without those that are not. */
struct kg_regex_text kg_regex_text_of(struct kg_arena *arena, const char *bytes, size_t length);

enum kg_regex_outcome { KG_REGEX_NO_MATCH, KG_REGEX_MATCH, KG_REGEX_GAVE_UP };

/* One thread's pass over one text. Set regex and text, zero the rest. */
struct kg_regex_search {
    const struct kg_regex *regex;
    struct kg_regex_text text;
    size_t from;       /* where to look next; may be moved on, to the start of any character */
    size_t start, end; /* the latest match, in bytes */
    uint64_t steps;    /* spent so far */
    struct kg_regex_matcher *matcher;
};

/* The next match, as Python's finditer gives them. Having given up, it always gives up. */
enum kg_regex_outcome kg_regex_next(struct kg_regex_search *search);
void kg_regex_search_free(struct kg_regex_search *search);

/* Whether there is a match anywhere. */
enum kg_regex_outcome kg_regex_test(const struct kg_regex *regex, struct kg_regex_text text);

#endif
