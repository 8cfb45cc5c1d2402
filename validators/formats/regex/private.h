/* What only the files of this folder use. */
#ifndef KG_FORMATS_REGEX_PRIVATE_H
#define KG_FORMATS_REGEX_PRIVATE_H

#include "validators/base/buffer.h"
#include "validators/base/error.h"

/* rewrite.c: turns a pattern in Python's dialect into one for PCRE2, with callouts that meter its
 * work. PCRE2's own match limit starts afresh at each position and does not count a repeat's scan,
 * so it misses a quadratic search. */

/* The number of the callout before a backreference; every other one is 0. */
enum { KG_REGEX_BACKREFERENCE_CALLOUT = 1 };

/* Appends to `out`. *ascii tells whether the pattern sets (?a). Syntax is left to PCRE2 to judge,
 * but for what Python lacks and the meter could not follow, such as recursion. */
enum kg_result kg_regex_rewrite(const char *pattern, size_t length, struct kg_buffer *out,
                                bool *ascii, struct kg_error *err);

#endif
