#include <inttypes.h>
#include <math.h>

#include "server/pages/chart.h"
#include "server/pages/private.h"

/* Thinning keeps at most four points of each slot: the lowest and highest noise and time. */
enum { SLOTS = 160, MOST_POINTS = 4 * SLOTS, MOST_DOTS = 100, MOST_MARKERS = 40 };

struct kg_upgrades kg_series_chart_upgrades(const struct kg_point *previous,
                                            const struct kg_points *points, struct kg_arena *arena)
{
    static const enum kg_attribute watched[] = { KG_DRIVER, KG_COMPILER, KG_RUNTIME, KG_KERNEL };
    const char *known[KG_COUNT(watched)] = { 0 };
    struct kg_upgrades upgrades = { 0 };

    for (size_t k = 0; previous && k < KG_COUNT(watched); k++)
        known[k] = previous->facts.attributes[watched[k]];
    for (size_t i = 0; i < points->count; i++) {
        for (size_t k = 0; k < KG_COUNT(watched); k++) {
            const char *now = points->items[i].facts.attributes[watched[k]];
            if (now && known[k] && !kg_text_equal(now, known[k]))
                KG_PUSH(arena, &upgrades,
                        (struct kg_upgrade){ &points->items[i], watched[k], known[k] });
            known[k] = now ? now : known[k];
        }
    }
    return upgrades;
}

static void keep_extremes(const struct kg_point *points, size_t count, bool *kept)
{
    for (size_t metric = 0; metric <= KG_TIME_SECONDS; metric++) {
        size_t low = 0, high = 0;
        for (size_t i = 1; i < count; i++) {
            double value = points[i].sample.values[metric];
            if (!isnan(value) && !(value >= points[low].sample.values[metric]))
                low = i;
            if (!isnan(value) && !(value <= points[high].sample.values[metric]))
                high = i;
        }
        kept[low] = kept[high] = true;
    }
}

static int slot_of(const struct kg_chart *chart, const struct kg_point *point)
{
    return (int)(kg_chart_x(chart, point->sample.time) * SLOTS / 100);
}

/* No averaging, so every point that is drawn was measured, and a spike stays. */
static struct kg_points thin(const struct kg_chart *chart, const struct kg_points *points)
{
    struct kg_arena *arena = chart->view->arena;
    bool *kept = kg_arena_alloc(arena, points->count, sizeof *kept);
    struct kg_points thinned = { 0 };

    if (points->count <= MOST_POINTS)
        return *points;
    kept[0] = kept[points->count - 1] = true;
    for (size_t start = 0, end = 0; start < points->count; start = end) {
        while (end < points->count &&
               slot_of(chart, &points->items[end]) == slot_of(chart, &points->items[start]))
            end++;
        keep_extremes(points->items + start, end - start, kept + start);
    }
    for (size_t i = 0; i < points->count; i++) {
        if (kept[i])
            KG_PUSH(arena, &thinned, points->items[i]);
    }
    return thinned;
}

static void write_dots(const struct kg_chart *chart, const struct kg_panel *panel,
                       const struct kg_points *points, enum kg_metric metric)
{
    for (size_t i = 0; i < points->count; i++) {
        const struct kg_sample *sample = &points->items[i].sample;
        bool noisy = metric == KG_NOISE_PERCENT && points->items[i].noisy;
        if (!isnan(sample->values[metric]) && (noisy || points->count <= MOST_DOTS))
            kg_markup(chart->view->out, "<circle class='%s' cx='%.2f%%' cy='%.1f' r='%d'/>",
                      noisy ? "noisy" : "dot", kg_chart_x(chart, sample->time),
                      kg_chart_y(panel, sample->values[metric]), noisy ? 3 : 2);
    }
}

static void write_panel(const struct kg_chart *chart, struct kg_panel *panel,
                        const struct kg_points *points, enum kg_metric metric)
{
    struct kg_curve curve = { 0 }, threshold = { 0 };
    bool is_noise = metric == KG_NOISE_PERCENT;
    double low = NAN, high = NAN, limit = 0;

    for (size_t i = 0; i < points->count; i++) {
        const struct kg_point *point = &points->items[i];
        struct kg_vertex vertex = { point->sample.time, point->sample.values[metric] };
        KG_PUSH(chart->view->arena, &curve, vertex);
        low = fmin(low, vertex.value);
        high = fmax(high, vertex.value);
        vertex.value = point->facts.threshold;
        KG_PUSH(chart->view->arena, &threshold, vertex);
        limit = fmax(limit, vertex.value);
    }
    if (is_noise && !isnan(high))
        high = fmax(high, limit * 1.05);
    if (!kg_chart_metric_panel(chart, panel, metric, low, high))
        return;
    if (is_noise)
        kg_chart_curve(chart, panel, &threshold, KG_CURVE_STEPS, "threshold");
    kg_chart_curve(chart, panel, &curve, KG_CURVE_LINE, "curve");
    write_dots(chart, panel, points, metric);
}

static void write_upgrades(const struct kg_chart *chart, const struct kg_upgrades *upgrades)
{
    /* Labels go in two rows, where there is room on a narrow screen; the table has them all. */
    const double label_width = 36;
    double free_from[2] = { -label_width, -label_width };
    size_t first = upgrades->count > MOST_MARKERS ? upgrades->count - MOST_MARKERS : 0;

    for (size_t i = first; i < upgrades->count; i++) {
        const struct kg_upgrade *upgrade = &upgrades->items[i];
        double x = kg_chart_x(chart, upgrade->point->sample.time);
        bool leftwards = x > 100 - label_width;
        double left = leftwards ? x - label_width : x;
        int row = left >= free_from[0] ? 0 : 1;
        kg_markup(chart->view->out, "<line class='event' x1='%.2f%%' x2='%.2f%%' y1='%d' y2='%d'/>",
                  x, x, 2 + row * 14, chart->height);
        if (left < free_from[row])
            continue;
        free_from[row] = left + label_width;
        kg_markup(
            chart->view->out, "<text x='%.2f%%' dx='%d' y='%d' text-anchor='%s'>%s %s</text>", x,
            leftwards ? -5 : 5, 11 + row * 14, leftwards ? "end" : "start",
            kg_attribute_names[upgrade->attribute],
            kg_html_clip(chart->view->arena,
                         kg_changes_attribute(chart->view, upgrade->attribute,
                                              upgrade->point->facts.attributes[upgrade->attribute],
                                              upgrade->before),
                         upgrade->attribute == KG_KERNEL ? 22 : 14));
    }
}

static void write_change(const struct kg_chart *chart, const struct kg_panel *panel,
                         const struct kg_found_change *change)
{
    double x = kg_chart_x(chart, change->point.time);

    kg_markup(chart->view->out,
              "<g class='%s'><line class='shift' x1='%.2f%%' x2='%.2f%%' y1='%d' y2='%d'/>"
              "<text class='shift-sign' x='%.2f%%' y='%d' text-anchor='middle'>%s</text></g>",
              change->worse ? "warning" : "good", x, x, panel->top, panel->top + panel->height, x,
              panel->top - 1, change->worse ? "▲" : "▼");
}

static const char *tip_of(struct kg_arena *arena, const struct kg_series *series,
                          const struct kg_point *point)
{
    const double *values = point->sample.values;
    const char *commit = kg_html_commit(arena, point->facts.commit);
    struct kg_buffer tip = { 0 };

    kg_buffer_puts(&tip, kg_html_time(arena, point->sample.time));
    if (point->noisy || !isnan(values[KG_NOISE_PERCENT]))
        kg_buffer_printf(&tip, "\nNoise %s%s", kg_html_percent(arena, values[KG_NOISE_PERCENT]),
                         point->noisy ? ", too noisy" : "");
    if (series->counts_flops)
        kg_buffer_printf(&tip, "\n%s", kg_metric_format_flops(arena, values[KG_ITEMS_PER_SECOND]));
    kg_buffer_printf(&tip, "\nTime %s\nRun %" PRId64 "%s%s",
                     kg_metric_format(arena, KG_TIME_SECONDS, values[KG_TIME_SECONDS]),
                     point->sample.run, commit ? ", " : "", commit ? commit : "");
    return kg_buffer_finish(&tip, arena);
}

static void write_marks(const struct kg_chart *chart, const struct kg_series *series,
                        const struct kg_points *points)
{
    const struct kg_view *view = chart->view;
    struct kg_chart_marks marks = { 0 };

    for (size_t i = 0; i < points->count; i++) {
        const struct kg_point *point = &points->items[i];
        KG_PUSH(view->arena, &marks,
                (struct kg_chart_mark){ point->sample.time,
                                        kg_points_link(view, view->req->id, &point->sample),
                                        tip_of(view->arena, series, point) });
    }
    kg_chart_write_marks(chart, &marks);
}

static void write_legend(const struct kg_view *view, bool has_noise, size_t drawn, size_t count)
{
    kg_markup(view->out, "<ul class='legend'>");
    if (has_noise)
        kg_markup(
            view->out,
            "<li><svg width='20' height='12'><path class='threshold' d='M0 "
            "6H20'/></svg>Threshold</li>"
            "<li><svg width='10' height='12'><circle class='noisy' cx='5' cy='6' r='3'/></svg>"
            "Too noisy</li>");
    kg_markup(view->out, "<li><span class='key warning'>▲</span> Change for the worse</li>"
                         "<li><span class='key good'>▼</span> For the better</li>"
                         "<li><svg width='6' height='14'><path class='event' d='M3 0V14'/></svg>"
                         "New driver, compiler, runtime or kernel</li>");
    if (drawn < count)
        kg_markup(view->out, "<li>The peaks and troughs of %s points</li>",
                  kg_text_count(view->arena, count));
    kg_markup(view->out, "</ul>");
}

static bool has_values(const struct kg_points *points, enum kg_metric metric)
{
    for (size_t i = 0; i < points->count; i++) {
        if (!isnan(points->items[i].sample.values[metric]))
            return true;
    }
    return false;
}

void kg_series_chart_write(const struct kg_view *view, const struct kg_series *series,
                           const struct kg_points *points, const struct kg_found_changes *changes,
                           const struct kg_upgrades *upgrades)
{
    /* The top and height of each metric's panel, by whether there are FLOPS and whether there is
     * noise. */
    static const int layouts[2][2][KG_METRICS][2] = {
        { { [KG_TIME_SECONDS] = { 72, 328 } },
          { [KG_NOISE_PERCENT] = { 42, 180 }, [KG_TIME_SECONDS] = { 270, 130 } } },
        { { [KG_ITEMS_PER_SECOND] = { 52, 170 }, [KG_TIME_SECONDS] = { 270, 130 } },
          { [KG_ITEMS_PER_SECOND] = { 52, 110 },
            [KG_TIME_SECONDS] = { 204, 80 },
            [KG_NOISE_PERCENT] = { 326, 74 } } },
    };
    struct kg_chart chart = { view, points->items[0].sample.time,
                              points->items[points->count - 1].sample.time, .height = 400 };
    struct kg_points drawn = thin(&chart, points);
    bool has_noise = has_values(&drawn, KG_NOISE_PERCENT);
    bool has_flops = series->counts_flops && has_values(&drawn, KG_ITEMS_PER_SECOND);

    kg_chart_begin(&chart, has_flops   ? "FLOPS and time of each run"
                           : has_noise ? "Noise and time of each run"
                                       : "Time of each run");
    write_upgrades(&chart, upgrades);
    for (enum kg_metric metric = 0; metric < KG_METRICS; metric++) {
        const int *layout = layouts[has_flops][has_noise][metric];
        struct kg_panel panel = { .top = layout[0], .height = layout[1] };
        for (size_t i = 0; panel.height && i < changes->count; i++) {
            if (changes->items[i].point.metric == metric)
                write_change(&chart, &panel, &changes->items[i]);
        }
        if (panel.height)
            write_panel(&chart, &panel, &drawn, metric);
    }
    write_marks(&chart, series, &drawn);
    kg_chart_end(&chart);
    write_legend(view, has_noise, drawn.count, points->count);
}
