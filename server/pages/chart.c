#include "server/pages/chart.h"

#include <math.h>
#include <time.h>

enum { AXIS_HEIGHT = 24, DAY = 24 * 3600 };

void kg_chart_begin(const struct kg_chart *chart, const char *label)
{
    kg_markup(chart->view->out,
              "<div class='chart' data-tips role='group' aria-label='%s'>"
              "<svg width='100%%' height='%d'>",
              label, chart->height + AXIS_HEIGHT);
}

double kg_chart_x(const struct kg_chart *chart, int64_t time)
{
    if (chart->to == chart->from)
        return 50;
    return 100.0 * (double)(time - chart->from) / (double)(chart->to - chart->from);
}

double kg_chart_y(const struct kg_panel *panel, double value)
{
    double share = (panel->high - value) / (panel->high - panel->low);

    return panel->top + panel->height * fmin(1, fmax(0, share));
}

static const char *time_label(const struct kg_chart *chart, int64_t seconds)
{
    int64_t span = chart->to - chart->from;
    char *label = kg_arena_alloc(chart->view->arena, 32, 1);
    struct tm parts;

    gmtime_r(&(time_t){ seconds }, &parts);
    if (span > 500 * DAY)
        strftime(label, 32, "%b %Y", &parts);
    else
        strftime(label, 32, span >= 4 * DAY ? "%-d %b" : "%-d %b %H:%M", &parts);
    return label;
}

void kg_chart_end(const struct kg_chart *chart)
{
    static const char *const anchors[] = { "start", "middle", "middle", "middle", "end" };
    int64_t span = chart->to - chart->from;

    for (int i = 0; i <= 4; i++) {
        /* A label that is only a date stands a whole number of days from the first point. */
        int64_t offset =
            span >= 4 * DAY && i < 4 ? (span * i / 4 + DAY / 2) / DAY * DAY : span * i / 4;
        if (span == 0 && i != 2)
            continue;
        kg_markup(chart->view->out, "<text class='%s' x='%.2f%%' y='%d' text-anchor='%s'>%s</text>",
                  i % 2 ? "wide-only" : "", kg_chart_x(chart, chart->from + offset),
                  chart->height + AXIS_HEIGHT - 6, anchors[i],
                  time_label(chart, chart->from + offset));
    }
    kg_markup(chart->view->out, "</svg></div>\n");
}

static const char *scale_label(struct kg_arena *arena, const struct kg_panel *panel, double value)
{
    double factor;
    const char *unit = kg_metric_time_unit(panel->high, &factor);

    if (panel->unit == KG_UNIT_SECONDS)
        return kg_arena_printf(arena, "%.5g %s", value * factor, unit);
    if (panel->unit == KG_UNIT_FLOPS)
        return kg_arena_printf(arena, panel->high < 1e12 ? "%g G" : "%g T",
                               value / (panel->high < 1e12 ? 1e9 : 1e12));
    if (panel->unit == KG_UNIT_COUNT && panel->interval >= 1000 && value > 0)
        return kg_arena_printf(arena, "%gk", value / 1000);
    return kg_arena_printf(arena, panel->unit == KG_UNIT_PERCENT ? "%g%%" : "%g", value);
}

/* 1, 2 or 5 times a power of ten, and at least `rough`. */
static double round_interval(double rough)
{
    double power = pow(10, floor(log10(rough))), digit = rough / power;

    return power * (digit <= 1 ? 1 : digit <= 2 ? 2 : digit <= 5 ? 5 : 10);
}

void kg_chart_scale(const struct kg_chart *chart, struct kg_panel *panel, double low, double high)
{
    enum { PIXELS_PER_INTERVAL = 32, MOST_LINES = 14 };
    /* A flat line still needs a scale, and a wobble of a thousandth must not look like a cliff. */
    double range = fmax(high - low, high > 1e-300 ? high / 50 : 1);

    panel->interval = round_interval(range * PIXELS_PER_INTERVAL / panel->height);
    if (panel->unit == KG_UNIT_COUNT)
        panel->interval = fmax(1, panel->interval);
    panel->low = floor(low / panel->interval) * panel->interval;
    panel->high =
        fmax(ceil(high / panel->interval) * panel->interval, panel->low + panel->interval);
    for (int i = 0; i < MOST_LINES; i++) {
        double value = panel->low + i * panel->interval, y = round(kg_chart_y(panel, value)) + 0.5;
        if (!(value <= panel->high + panel->interval / 2))
            break;
        kg_markup(chart->view->out,
                  "<line class='grid' x2='100%%' y1='%.1f' y2='%.1f'/>"
                  "<text x='-8' y='%.0f' text-anchor='end'>%s</text>",
                  y, y, y + 3, scale_label(chart->view->arena, panel, value));
    }
}

bool kg_chart_metric_panel(const struct kg_chart *chart, struct kg_panel *panel,
                           enum kg_metric metric, double low, double high)
{
    bool is_noise = metric == KG_NOISE_PERCENT, is_time = metric == KG_TIME_SECONDS;

    kg_markup(chart->view->out, "<text class='panel' x='-42' y='%d'>%s%s</text>", panel->top - 16,
              is_noise  ? "Noise"
              : is_time ? "Time"
                        : "FLOPS",
              isnan(high) ? " was not measured" : "");
    panel->unit = is_noise ? KG_UNIT_PERCENT : is_time ? KG_UNIT_SECONDS : KG_UNIT_FLOPS;
    if (!isnan(high))
        kg_chart_scale(chart, panel, is_noise ? 0 : low, high);
    return !isnan(high);
}

void kg_chart_curve(const struct kg_chart *chart, const struct kg_panel *panel,
                    const struct kg_curve *curve, enum kg_curve_shape shape, const char *style)
{
    struct kg_buffer *out = chart->view->out;
    double first = NAN;

    /* A path takes no percentages, so it is drawn in a picture that stretches. */
    kg_markup(out,
              "<svg height='%d' viewBox='0 0 100 %d' preserveAspectRatio='none'>"
              "<path class='%s' d='",
              chart->height, chart->height, style);
    for (const struct kg_vertex *at = curve->items;
         curve->count && at < curve->items + curve->count; at++) {
        double x = kg_chart_x(chart, at->time), y = kg_chart_y(panel, at->value);
        if (isnan(at->value))
            continue;
        if (isnan(first) || shape == KG_CURVE_LINE)
            kg_markup(out, "%s%.2f %.1f", isnan(first) ? "M" : "L", x, y);
        else
            kg_markup(out, "H%.2fV%.1f", x, y);
        first = isnan(first) ? x : first;
    }
    if (shape == KG_CURVE_AREA_BELOW_STEPS && !isnan(first))
        kg_markup(out, "V%dH%.2fZ", panel->top + panel->height, first);
    kg_markup(out, "'/></svg>");
}

void kg_chart_write_marks(const struct kg_chart *chart, const struct kg_chart_marks *marks)
{
    double left = 0;

    kg_markup(chart->view->out, "<g class='marks'>");
    for (size_t i = 0; i < marks->count; i++) {
        const struct kg_chart_mark *mark = &marks->items[i];
        double right = i + 1 == marks->count
                           ? 100
                           : (kg_chart_x(chart, mark->time) + kg_chart_x(chart, mark[1].time)) / 2;
        kg_markup(chart->view->out,
                  "<a href='%s' tabindex='-1'><title>%s</title>"
                  "<rect x='%.2f%%' width='%.2f%%' height='%d'/></a>\n",
                  mark->link, mark->tip, left, fmax(right - left, 0.01), chart->height);
        left = right;
    }
    kg_markup(chart->view->out, "</g>");
}

struct kg_span kg_chart_span(const struct kg_view *view)
{
    struct kg_span span = kg_span_last(KG_CHARTED_POINTS);

    span.from = kg_request_time(view->req, "from");
    span.to = kg_request_time(view->req, "to");
    return span;
}

void kg_chart_sparkline(const struct kg_view *view, enum kg_metric metric, const double *values,
                        size_t count)
{
    enum { WIDTH = 140, HEIGHT = 26 };
    double high = 1e-18, x = NAN, y = NAN;

    for (size_t i = 0; i < count; i++)
        high = fmax(high, values[i]);
    kg_markup(view->out,
              "<svg class='sparkline' width='%d' height='%d' role='img' "
              "aria-label='%s of the last %zu runs, up to %s'>"
              "<line class='grid' x2='%d' y1='%d' y2='%d'/><path class='curve' d='",
              WIDTH, HEIGHT, metric == KG_NOISE_PERCENT ? "Noise" : "Time", count,
              kg_metric_format(view->arena, metric, high), WIDTH, HEIGHT, HEIGHT);
    for (size_t i = 0; i < count; i++) {
        const char *command = isnan(x) ? "M" : "L";
        if (isnan(values[i]))
            continue;
        x = count > 1 ? WIDTH * (double)i / (double)(count - 1) : WIDTH;
        y = HEIGHT - (HEIGHT - 2) * fmax(0, values[i] / high);
        kg_markup(view->out, "%s%.0f %.1f", command, x, y);
    }
    kg_markup(view->out, "'/>");
    if (!isnan(x))
        kg_markup(view->out, "<circle class='dot' cx='%.0f' cy='%.1f' r='2.5'/>", x, y);
    kg_markup(view->out, "</svg>");
}
