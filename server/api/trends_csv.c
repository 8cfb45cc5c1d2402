#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "server/api/private.h"

#define NAME_COLUMNS "branch,testbed,benchmark,variant,specialization"

/* Each put_ function writes a cell and a comma. */
static void put_text(struct kg_buffer *out, const char *text)
{
    if (text && *text) {
        /* A spreadsheet runs a cell that starts with a sign as a formula, even in quotes. */
        const char *start = text + strspn(text, " ");
        kg_buffer_puts(out, strspn(start, "=+-@\t\r\n") ? "\"'" : "\"");
        for (; *text; text++) {
            if (*text == '"')
                kg_buffer_putc(out, '"');
            kg_buffer_putc(out, *text);
        }
        kg_buffer_putc(out, '"');
    }
    kg_buffer_putc(out, ',');
}

/* Digits past the fifteenth are only what a change of unit has left behind. */
static void put_number(struct kg_buffer *out, double value)
{
    if (!isnan(value))
        kg_buffer_printf(out, "%.15g", value);
    kg_buffer_putc(out, ',');
}

static void end_row(struct kg_buffer *out, const struct kg_series *series)
{
    const char *names[] = { series->branch, series->testbed, series->benchmark, series->variant,
                            series->specialization };

    for (size_t i = 0; i < KG_COUNT(names); i++)
        put_text(out, names[i]);
    kg_buffer_truncate(out, out->length - 1);
    kg_buffer_puts(out, "\r\n");
}

void kg_points_csv_header(struct kg_buffer *out)
{
    kg_buffer_puts(out, "run,time,commit,");
    for (size_t i = 0; i < KG_METRICS; i++)
        kg_buffer_printf(out, "%s,", kg_metric_names[i]);
    kg_buffer_puts(out, "noisy,threshold,samples,noise_timeout,start_celsius,end_celsius,");
    for (size_t i = 0; i < KG_ATTRIBUTES; i++)
        kg_buffer_printf(out, "%s,", kg_attribute_names[i]);
    kg_buffer_puts(out, NAME_COLUMNS "\r\n");
}

void kg_points_to_csv(const struct kg_series *series, const struct kg_points *points,
                      struct kg_buffer *out, struct kg_arena *arena)
{
    for (size_t row = 0; row < points->count; row++) {
        const struct kg_point *point = &points->items[row];
        kg_buffer_printf(out, "%" PRId64 ",%s,", point->sample.run,
                         kg_clock_format(arena, point->sample.time));
        put_text(out, point->facts.commit);
        for (size_t i = 0; i < KG_METRICS; i++)
            put_number(out, point->sample.values[i]);
        kg_buffer_puts(out, point->noisy ? "true," : "false,");
        put_number(out, point->facts.threshold);
        put_number(out, point->samples ? (double)point->samples : NAN);
        kg_buffer_puts(out, point->timed_out ? "true," : "false,");
        put_number(out, point->start_celsius);
        put_number(out, point->end_celsius);
        for (size_t i = 0; i < KG_ATTRIBUTES; i++)
            put_text(out, point->facts.attributes[i]);
        end_row(out, series);
    }
}

void kg_buckets_to_csv(const struct kg_series *series, const struct kg_buckets *buckets,
                       struct kg_buffer *out, struct kg_arena *arena)
{
    kg_buffer_puts(out, "time,count,min,median,p95,max," NAME_COLUMNS "\r\n");
    for (size_t row = 0; row < buckets->count; row++) {
        const struct kg_bucket *bucket = &buckets->items[row];
        kg_buffer_printf(out, "%s,%zu,", kg_clock_format(arena, bucket->start), bucket->count);
        put_number(out, bucket->spread.min);
        put_number(out, bucket->spread.median);
        put_number(out, bucket->spread.p95);
        put_number(out, bucket->spread.max);
        end_row(out, series);
    }
}
