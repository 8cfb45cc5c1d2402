#include "validators/base/clock.h"

#include <string.h>
#include <time.h>

#include "validators/base/text.h"

static const int64_t end_of_9999 = 253402300799;
static const char digits[] = "0123456789";

/* Reads what follows the date, and returns the rest. */
static const char *parse_time_of_day(const char *text, struct tm *time)
{
    const char *format = strspn(text + 1, digits) == 6 ? "%H%M%S" : "%H:%M:%S";
    const char *rest = strchr("Tt ", *text) ? strptime(text + 1, format, time) : NULL;

    if (rest && *rest == '.')
        rest += 1 + strspn(rest + 1, digits);
    if (rest && *rest == 'z')
        return rest + 1;
    return rest && *rest ? strptime(rest, "%z", time) : rest;
}

/* Eight digits are a date as `date +%Y%m%d` prints it. As seconds they would end in 1973. */
static bool starts_with_compact_date(const char *text)
{
    return strspn(text, digits) == 8;
}

bool kg_clock_is_date(const char *text)
{
    return starts_with_compact_date(text) ? !text[8] : strchr(text, '-') && !strpbrk(text, "Tt ");
}

bool kg_clock_parse(const char *text, int64_t *seconds)
{
    bool is_compact = starts_with_compact_date(text);
    struct tm time = { 0 };

    if (!is_compact && kg_text_to_integer(text, 0, end_of_9999, seconds))
        return true;
    const char *rest = strptime(text, is_compact ? "%Y%m%d" : "%Y-%m-%d", &time);
    if (rest && *rest)
        rest = parse_time_of_day(rest, &time);
    if (!rest || *rest)
        return false;
    /* timegm would turn 30 February into March. */
    struct tm day = { .tm_year = time.tm_year, .tm_mon = time.tm_mon, .tm_mday = time.tm_mday };
    int64_t parsed =
        timegm(&day) + time.tm_hour * 3600L + time.tm_min * 60L + time.tm_sec - time.tm_gmtoff;
    if (day.tm_mday != time.tm_mday || parsed < 0 || parsed > end_of_9999)
        return false;
    *seconds = parsed;
    return true;
}

char *kg_clock_format(struct kg_arena *arena, int64_t seconds)
{
    time_t moment = seconds;
    struct tm time = { 0 };
    char text[40];

    gmtime_r(&moment, &time);
    return kg_arena_strndup(arena, text, strftime(text, sizeof text, "%FT%TZ", &time));
}

int64_t kg_clock_now(void)
{
    return time(NULL);
}

double kg_clock_monotonic(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}
