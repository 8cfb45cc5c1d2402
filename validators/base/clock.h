/* Times are whole Unix seconds. */
#ifndef KG_BASE_CLOCK_H
#define KG_BASE_CLOCK_H

#include "validators/base/arena.h"

#define KG_NO_TIME INT64_MIN

/* RFC 3339 (UTC when it has no offset), a date alone, or Unix seconds; from 1970 to 9999.
 * The dashes and colons may be left out, so eight digits are a date. */
bool kg_clock_parse(const char *text, int64_t *seconds);
/* Whether a text that parses names a day and no time in it. */
bool kg_clock_is_date(const char *text);
/* RFC 3339 in UTC. */
char *kg_clock_format(struct kg_arena *arena, int64_t seconds);
int64_t kg_clock_now(void);
/* Seconds since some fixed moment, for durations. */
double kg_clock_monotonic(void);

#endif
