#include "cli/private.h"

#include <math.h>
#include <string.h>
#include <unistr.h>

#include "validators/base/text.h"
#include "validators/engine/model/measurement.h"

enum { SPARKLINE_WIDTH = 20, CHANGES_SHOWN = 5 };

static const char *text_of(struct kg_arena *arena, json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? kg_text_printable(arena, text) : "";
}

static json_int_t integer_of(json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

static double number_of(json_t *object, const char *key)
{
    json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

static const char *percent_of(struct kg_arena *arena, json_t *object, const char *key)
{
    double value = number_of(object, key);
    return isnan(value) ? "-" : kg_arena_printf(arena, "%.2f%%", value);
}

static void write_name(json_t *series, struct kg_buffer *out, struct kg_arena *arena)
{
    const char *variant = text_of(arena, series, "variant");

    kg_buffer_printf(out, "%s: %s (%s%s%s)", text_of(arena, series, "benchmark"),
                     text_of(arena, series, "specialization"), text_of(arena, series, "testbed"),
                     *variant ? ", " : "", variant);
}

/* Bars rise from zero, so that a steady series looks steady. */
static void write_sparkline(json_t *values, struct kg_buffer *out)
{
    static const char *const bars[] = { "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█" };
    const size_t tallest = KG_COUNT(bars) - 1, count = json_array_size(values);
    double highest = 0;

    for (size_t i = 0; i < count; i++)
        highest = fmax(highest, json_number_value(json_array_get(values, i)));
    for (size_t back = SPARKLINE_WIDTH; back > 0; back--) {
        json_t *value = back <= count ? json_array_get(values, count - back) : NULL;
        double share = json_number_value(value) > 0 ? json_number_value(value) / highest : 0;
        kg_buffer_puts(out, json_is_number(value) ? bars[lround(share * (double)tallest)] : " ");
    }
}

static void end_row(json_t *series, const char *recent, struct kg_buffer *out,
                    struct kg_arena *arena)
{
    write_sparkline(json_object_get(series, recent), out);
    kg_buffer_printf(out, " %6lld  ", integer_of(series, "points"));
    write_name(series, out, arena);
    kg_buffer_printf(out, " on %s%s\n", text_of(arena, series, "branch"),
                     json_is_true(json_object_get(series, "stale")) ? ", stale" : "");
}

/* The series that have noise come first in the list. */
static void write_noise(json_t *list, struct kg_buffer *out, struct kg_arena *arena)
{
    for (size_t i = 0; !isnan(number_of(json_array_get(list, i), "median_noise")); i++) {
        json_t *series = json_array_get(list, i);
        if (i == 0)
            kg_buffer_printf(out, "%6s %8s %8s  %-*s %6s  %s\n", "series", "median", "latest",
                             SPARKLINE_WIDTH, "recent noise", "points", "name");
        kg_buffer_printf(out, "%6lld %8s %8s  ", integer_of(series, "id"),
                         percent_of(arena, series, "median_noise"),
                         percent_of(arena, json_object_get(series, "latest"), "noise_percent"));
        end_row(series, "recent_noise", out, arena);
    }
}

static void write_cell(const char *text, int columns, struct kg_buffer *out)
{
    int padding = columns - (int)u8_mbsnlen((const uint8_t *)text, strlen(text));

    kg_buffer_printf(out, " %*s%s", padding > 0 ? padding : 0, "", text);
}

static void write_times(json_t *list, struct kg_buffer *out, struct kg_arena *arena)
{
    if (json_array_size(list))
        kg_buffer_printf(out, "%s%6s %8s %10s %13s  %-*s %6s  %s\n", out->length ? "\n" : "",
                         "series", "change", "latest", "rate", SPARKLINE_WIDTH, "recent time",
                         "points", "name");
    for (size_t i = 0; i < json_array_size(list); i++) {
        json_t *series = json_array_get(list, i), *latest = json_object_get(series, "latest");
        kg_buffer_printf(out, "%6lld", integer_of(series, "id"));
        write_cell(kg_metric_format_change(arena, number_of(series, "time_change")), 8, out);
        write_cell(kg_metric_format(arena, KG_TIME_SECONDS, number_of(latest, "time_seconds")), 10,
                   out);
        write_cell(json_is_true(json_object_get(series, "flops"))
                       ? kg_metric_format_flops(arena, number_of(latest, "items_per_second"))
                       : kg_metric_format(arena, KG_BYTES_PER_SECOND,
                                          number_of(latest, "bytes_per_second")),
                   13, out);
        kg_buffer_puts(out, "  ");
        end_row(series, "recent_time", out, arena);
    }
}

static void write_change(json_t *change, struct kg_buffer *out, struct kg_arena *arena)
{
    static const char *const names[KG_METRICS] = { "noise", "time", "throughput", "throughput" };
    const char *state = text_of(arena, change, "state");
    enum kg_metric metric = KG_NOISE_PERCENT;

    kg_metric_named(text_of(arena, change, "metric"), &metric);
    kg_buffer_printf(
        out, "  %s %s -> %s in ", names[metric],
        kg_metric_format(arena, metric, json_number_value(json_object_get(change, "before"))),
        kg_metric_format(arena, metric, json_number_value(json_object_get(change, "after"))));
    write_name(change, out, arena);
    if (json_object_get(json_object_get(change, "attributes"), kg_attribute_names[KG_KERNEL]))
        kg_buffer_puts(out, ", other kernel");
    if (!kg_text_equal(state, "open"))
        kg_buffer_printf(out, ", %s", state);
    kg_buffer_putc(out, '\n');
}

static void write_range(json_t *alert, struct kg_buffer *out, struct kg_arena *arena)
{
    json_t *last_good = json_object_get(alert, "last_good");
    const char *good = text_of(arena, last_good, "commit"), *bad = text_of(arena, alert, "commit");

    if (!json_is_object(last_good))
        return;
    kg_buffer_printf(out, "  last good at %s, run %lld", text_of(arena, last_good, "time"),
                     integer_of(last_good, "run"));
    if (*good && kg_text_equal(good, bad))
        kg_buffer_puts(out, ", on the same commit");
    else if (*good && *bad)
        kg_buffer_printf(out, "; commits %s..%s", good, bad);
    kg_buffer_putc(out, '\n');
}

static void write_alert(json_t *alert, struct kg_buffer *out, struct kg_arena *arena)
{
    json_t *changes = json_object_get(alert, "changes"), *values;
    const char *commit = text_of(arena, alert, "commit"), *attribute;
    json_int_t shown = 0;

    kg_buffer_printf(out, "\nAlert %lld: %lld series of %s on %s got worse at %s, run %lld%s%s\n",
                     integer_of(alert, "id"), integer_of(alert, "series_count"),
                     text_of(arena, alert, "project"), text_of(arena, alert, "branch"),
                     text_of(arena, alert, "time"), integer_of(alert, "run"),
                     *commit ? ", commit " : "", commit);
    write_range(alert, out, arena);
    if (json_is_true(json_object_get(alert, "stale")))
        kg_buffer_puts(out, "  no longer measured, so it cannot resolve; acknowledge it\n");
    if (json_is_object(json_object_get(alert, "machine")))
        kg_buffer_printf(out, "  %s\n", text_of(arena, json_object_get(alert, "machine"), "text"));
    json_object_foreach(json_object_get(alert, "attributes"), attribute, values)
    {
        const char *before = text_of(arena, values, "before"),
                   *after = text_of(arena, values, "after");
        bool is_kernel = kg_text_equal(attribute, kg_attribute_names[KG_KERNEL]);
        kg_buffer_printf(out, "  changed %s: %s -> %s\n", kg_text_printable(arena, attribute),
                         is_kernel ? kg_kernel_difference(arena, before, after) : before,
                         is_kernel ? kg_kernel_difference(arena, after, before) : after);
    }
    for (; shown < CHANGES_SHOWN && json_array_get(changes, (size_t)shown); shown++)
        write_change(json_array_get(changes, (size_t)shown), out, arena);
    if (integer_of(alert, "count") > shown)
        kg_buffer_printf(out, "  ... and %lld more\n", integer_of(alert, "count") - shown);
}

void kg_trends_text_write(json_t *answer, struct kg_buffer *out, struct kg_arena *arena)
{
    json_t *alerts = json_object_get(answer, "alerts");
    size_t count = json_array_size(alerts);

    if (json_array_size(json_object_get(answer, "series")) == 0)
        kg_buffer_puts(out, "No series matches.\n");
    write_noise(json_object_get(answer, "series"), out, arena);
    write_times(json_object_get(answer, "times"), out, arena);
    for (size_t i = 0; i < count; i++)
        write_alert(json_array_get(alerts, i), out, arena);
    kg_buffer_printf(out, "\n%zu open alert%s", count, kg_text_plural(count));
    if (integer_of(answer, "pending"))
        kg_buffer_printf(out, "; %lld series still to be analysed", integer_of(answer, "pending"));
    kg_buffer_putc(out, '\n');
}
