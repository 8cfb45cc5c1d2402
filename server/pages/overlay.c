#include <inttypes.h>
#include <math.h>

#include "server/pages/chart.h"
#include "server/pages/private.h"
#include "validators/base/statistics.h"

/* More lines than charts.css has colours could not be told apart. */
enum { MOST_LINES = 8, MOST_DOTS = 40, SLOTS = 160, NAME_BYTES = 40, RECENT_VALUES = 5 };

struct line {
    const struct kg_series *series;
    const char *name;
    struct kg_samples samples;
};

struct overlay {
    struct kg_chart chart;
    struct line lines[MOST_LINES];
    size_t count;
};

static int slot_of(const struct kg_chart *chart, int64_t time)
{
    return (int)(kg_chart_x(chart, time) * SLOTS / 100);
}

/* Keeps the lowest and the highest value of each slot, so that a spike stays. */
static struct kg_curve curve_of(const struct kg_chart *chart, const struct kg_samples *samples,
                                enum kg_metric metric)
{
    struct kg_curve curve = { 0 };

    for (size_t start = 0, end = 0; start < samples->count; start = end) {
        const struct kg_sample *low = NULL, *high = NULL;
        int slot = slot_of(chart, samples->items[start].time);
        for (; end < samples->count && slot_of(chart, samples->items[end].time) == slot; end++) {
            const struct kg_sample *sample = &samples->items[end];
            if (isnan(sample->values[metric]))
                continue;
            low = !low || sample->values[metric] < low->values[metric] ? sample : low;
            high = !high || sample->values[metric] > high->values[metric] ? sample : high;
        }
        for (const struct kg_sample *at = &samples->items[start]; at < samples->items + end; at++) {
            if (at == low || at == high)
                KG_PUSH(chart->view->arena, &curve,
                        (struct kg_vertex){ at->time, at->values[metric] });
        }
    }
    return curve;
}

static void write_curve(const struct kg_chart *chart, const struct kg_panel *panel,
                        const struct kg_curve *curve, size_t number)
{
    kg_markup(chart->view->out, "<g class='line%zu'>", number);
    kg_chart_curve(chart, panel, curve, KG_CURVE_LINE, "curve");
    for (size_t i = 0; i < curve->count && curve->count <= MOST_DOTS; i++)
        kg_markup(chart->view->out, "<circle class='dot' cx='%.2f%%' cy='%.1f' r='%d'/>",
                  kg_chart_x(chart, curve->items[i].time), kg_chart_y(panel, curve->items[i].value),
                  curve->count < RECENT_VALUES ? 4 : 2);
    kg_markup(chart->view->out, "</g>");
}

static void write_panel(const struct overlay *overlay, struct kg_panel panel, enum kg_metric metric)
{
    struct kg_curve curves[MOST_LINES];
    double low = NAN, high = NAN;

    for (size_t i = 0; i < overlay->count; i++) {
        curves[i] = curve_of(&overlay->chart, &overlay->lines[i].samples, metric);
        for (size_t k = 0; k < curves[i].count; k++) {
            low = fmin(low, curves[i].items[k].value);
            high = fmax(high, curves[i].items[k].value);
        }
    }
    if (!kg_chart_metric_panel(&overlay->chart, &panel, metric, low, high))
        return;
    for (size_t i = 0; i < overlay->count; i++)
        write_curve(&overlay->chart, &panel, &curves[i], i);
}

/* A strip for each slot with a point. Its tip has each line's last point there. */
static void write_marks(const struct overlay *overlay)
{
    const struct kg_chart *chart = &overlay->chart;
    struct kg_arena *arena = chart->view->arena;
    size_t next[MOST_LINES] = { 0 };
    struct kg_chart_marks marks = { 0 };

    for (int slot = 0; slot <= SLOTS; slot++) {
        struct kg_chart_mark mark = { 0 };
        for (size_t i = 0; i < overlay->count; i++) {
            const struct line *line = &overlay->lines[i];
            const struct kg_sample *last = NULL;
            while (next[i] < line->samples.count &&
                   slot_of(chart, line->samples.items[next[i]].time) == slot)
                last = &line->samples.items[next[i]++];
            if (!last)
                continue;
            if (!mark.link)
                mark = (struct kg_chart_mark){ last->time,
                                               kg_points_link(chart->view, line->series->id, last),
                                               kg_html_date(arena, last->time) };
            mark.tip = kg_arena_printf(
                arena, "%s\n%s: %s, noise %s", mark.tip,
                kg_html_clip(arena, line->name, NAME_BYTES),
                kg_metric_format(arena, KG_TIME_SECONDS, last->values[KG_TIME_SECONDS]),
                kg_html_percent(arena, last->values[KG_NOISE_PERCENT]));
        }
        if (mark.link)
            KG_PUSH(arena, &marks, mark);
    }
    kg_chart_write_marks(chart, &marks);
}

static double recent_median(const struct line *line, enum kg_metric metric)
{
    double values[RECENT_VALUES];
    size_t count = 0;

    for (size_t i = line->samples.count; i-- > 0 && count < RECENT_VALUES;) {
        values[count] = line->samples.items[i].values[metric];
        count += !isnan(values[count]);
    }
    return kg_statistics_median(values, count);
}

static bool has_noise(const struct overlay *overlay)
{
    for (size_t i = 0; i < overlay->count; i++) {
        if (!isnan(recent_median(&overlay->lines[i], KG_NOISE_PERCENT)))
            return true;
    }
    return false;
}

static void write_legend(const struct overlay *overlay, const char *kind)
{
    const struct kg_view *view = overlay->chart.view;
    double first = recent_median(&overlay->lines[0], KG_TIME_SECONDS);

    kg_markup(view->out,
              "<div class='section'><h2>Side by side</h2><p class='note'>The median of "
              "each one’s last %d points in the range.</p></div><div class='card tally peers'>",
              RECENT_VALUES);
    kg_html_table_begin(
        view->out, "Side by side",
        kg_arena_printf(view->arena, "%s|#Time|#Relative|#Noise|#Last measured", kind));
    for (size_t i = 0; i < overlay->count; i++) {
        const struct line *line = &overlay->lines[i];
        double seconds = recent_median(line, KG_TIME_SECONDS);
        kg_markup(
            view->out,
            "<tr><td class='name'><svg class='sample line%zu' width='28' height='12'>"
            "<path class='curve' d='M1 6H27'/></svg>"
            "<a href='/series/%" PRId64 "'>%s</a></td><td class='number'>%s</td>"
            "<td class='number'>%s</td><td class='number'>%s</td><td class='number'>%s</td></tr>\n",
            i, line->series->id, kg_html_clip(view->arena, line->name, NAME_BYTES),
            kg_metric_format(view->arena, KG_TIME_SECONDS, seconds),
            isfinite(seconds / first) ? kg_arena_printf(view->arena, "×%.3g", seconds / first)
                                      : "–",
            kg_html_percent(view->arena, recent_median(line, KG_NOISE_PERCENT)),
            kg_html_date(view->arena, line->samples.items[line->samples.count - 1].time));
    }
    kg_html_table_end(view->out);
    kg_markup(view->out, "</div>");
}

/* Gives whether some series with points in the range had to be left out. */
static bool gather(struct overlay *overlay, const struct kg_series_list *peers,
                   enum kg_across across)
{
    struct kg_chart *chart = &overlay->chart;
    struct kg_span span = kg_chart_span(chart->view);

    for (size_t i = 0; i < peers->count; i++) {
        const struct kg_series *peer = &peers->items[i];
        struct line line = { peer, across == KG_ACROSS_TESTBEDS ? peer->testbed : peer->branch,
                             kg_store_list_samples(chart->view->req->store, peer->id, &span,
                                                   chart->view->arena) };
        if (line.samples.count == 0)
            continue;
        if (overlay->count == MOST_LINES)
            return true;
        int64_t first = line.samples.items[0].time,
                last = line.samples.items[line.samples.count - 1].time;
        chart->from = first < chart->from ? first : chart->from;
        chart->to = last > chart->to ? last : chart->to;
        overlay->lines[overlay->count++] = line;
    }
    return false;
}

void kg_overlay_write(const struct kg_view *view, const struct kg_series *series,
                      enum kg_across across)
{
    const char *kind = across == KG_ACROSS_TESTBEDS ? "testbed" : "branch";
    struct kg_series_list peers =
        kg_store_list_peers(view->req->store, series->id, across, view->arena);
    struct overlay overlay = { .chart = { view, INT64_MAX, INT64_MIN, .height = 400 } };

    if (gather(&overlay, &peers, across))
        kg_markup(view->out,
                  "<p class='notice plain'>These are the first %d. Long-lived branches "
                  "come first, and then those measured last.</p>",
                  MOST_LINES);
    if (overlay.count == 0) {
        kg_view_empty(view, "No measurements", "There are none in this range.");
        return;
    }
    if (overlay.count == 1)
        kg_markup(view->out,
                  "<p class='notice plain'>Only one %s has measured this entry in this range.</p>",
                  kind);
    kg_markup(view->out, "<div class='card overlay'>");
    kg_chart_begin(&overlay.chart, kg_arena_printf(view->arena, "Time and noise on each %s", kind));
    if (has_noise(&overlay)) {
        write_panel(&overlay, (struct kg_panel){ .top = 36, .height = 200 }, KG_TIME_SECONDS);
        write_panel(&overlay, (struct kg_panel){ .top = 280, .height = 120 }, KG_NOISE_PERCENT);
    } else {
        write_panel(&overlay, (struct kg_panel){ .top = 72, .height = 328 }, KG_TIME_SECONDS);
    }
    write_marks(&overlay);
    kg_chart_end(&overlay.chart);
    kg_markup(view->out, "</div>");
    write_legend(&overlay, across == KG_ACROSS_TESTBEDS ? "Testbed" : "Branch");
}
