/* The list of series. Those with noise have one table, and those with only times another. */
#include <math.h>

#include "server/api/series.h"
#include "server/pages/chart.h"
#include "server/pages/private.h"

enum { SPARKLINE_POINTS = 40, NAME_BYTES = 40 };

/* Gives the series' latest point. If all are excluded it ends the row, and gives NULL. */
static const struct kg_point *begin_row(const struct kg_view *view, const struct kg_series *series,
                                        enum kg_metric metric)
{
    struct kg_store *store = view->req->store;
    struct kg_span span = kg_span_last(SPARKLINE_POINTS), last = kg_span_last(1);
    struct kg_samples samples = kg_store_list_samples(store, series->id, &span, view->arena);
    const struct kg_point *latest =
        kg_store_list_points(store, series->id, &last, view->arena).items;
    double values[SPARKLINE_POINTS];

    kg_markup(view->out, "<tr><td class='name'>");
    kg_changes_write_series(view, series);
    if (!latest) {
        kg_markup(view->out,
                  "</td><td></td><td colspan='4'>All its points are excluded.</td></tr>\n");
        return NULL;
    }
    for (size_t i = 0; i < samples.count; i++)
        values[i] = samples.items[i].values[metric];
    kg_markup(view->out, "</td><td>");
    kg_chart_sparkline(view, metric, values, samples.count);
    kg_markup(view->out, "</td>");
    return latest;
}

static void end_row(const struct kg_view *view, const struct kg_series *series)
{
    kg_markup(view->out, "<td>%s<span class='second'>%s</span></td></tr>\n",
              kg_html_clip(view->arena, series->project, NAME_BYTES),
              kg_html_clip(view->arena, series->branch, NAME_BYTES));
}

static void write_noise_row(const struct kg_view *view, const struct kg_series *series)
{
    const struct kg_point *latest = begin_row(view, series, KG_NOISE_PERCENT);

    if (!latest)
        return;
    const double *values = latest->sample.values;
    const char *noise = kg_html_percent(view->arena, values[KG_NOISE_PERCENT]);

    kg_markup(view->out, "<td class='number'>%s</td><td class='number'>",
              kg_html_percent(view->arena, series->median_noise));
    if (latest->noisy)
        kg_html_badge(view->out, KG_TONE_WARNING, noise);
    else
        kg_markup(view->out, "%s", noise);
    kg_markup(view->out, "</td><td class='number'>%s</td>",
              kg_metric_format(view->arena, KG_TIME_SECONDS, values[KG_TIME_SECONDS]));
    end_row(view, series);
}

static void write_time_row(const struct kg_view *view, const struct kg_series *series)
{
    /* A change is marked only if it is beyond what builds of the same code differ by. */
    const double marked_ratio = 1.03;
    const struct kg_point *latest = begin_row(view, series, KG_TIME_SECONDS);

    if (!latest)
        return;
    const double *values = latest->sample.values, ratio = series->time_change;
    const char *change = kg_metric_format_change(view->arena, ratio);

    kg_markup(view->out, "<td class='number'>");
    if (ratio > marked_ratio || ratio < 1 / marked_ratio)
        kg_html_badge(view->out, ratio > 1 ? KG_TONE_WARNING : KG_TONE_GOOD, change);
    else
        kg_markup(view->out, "%s", change);
    kg_markup(
        view->out, "</td><td class='number'>%s</td><td class='number'>%s</td>",
        kg_metric_format(view->arena, KG_TIME_SECONDS, values[KG_TIME_SECONDS]),
        series->counts_flops
            ? kg_metric_format_flops(view->arena, values[KG_ITEMS_PER_SECOND])
            : kg_metric_format(view->arena, KG_BYTES_PER_SECOND, values[KG_BYTES_PER_SECOND]));
    end_row(view, series);
}

static bool shows_noise(const struct kg_series *series, enum kg_series_order order)
{
    return order != KG_SLOWED_MOST_FIRST && !isnan(series->median_noise);
}

size_t kg_series_list_write(const struct kg_view *view, const struct kg_series_list *list,
                            enum kg_series_order order, size_t limit)
{
    size_t shown = 0;

    while (kg_view_takes_row(view, shown, list->count, limit)) {
        bool has_noise = shows_noise(&list->items[shown], order);
        kg_markup(view->out, "<div class='card tally series'>");
        kg_html_table_begin(view->out,
                            shown ? kg_arena_printf(view->arena, "Series from row %zu", shown + 1)
                            : has_noise ? "Series"
                                        : "Times",
                            has_noise
                                ? "Series|Noise, last 40 runs|#Recent median|#Latest|#Time|Project"
                                : "Series|Time, last 40 runs|#Change|#Latest|#Rate|Project");
        do
            (has_noise ? write_noise_row : write_time_row)(view, &list->items[shown++]);
        while (kg_view_takes_row(view, shown, list->count, limit) &&
               shows_noise(&list->items[shown], order) == has_noise);
        kg_html_table_end(view->out);
        kg_markup(view->out, "</div>");
    }
    return shown;
}

static void write_filters(const struct kg_view *view)
{
    kg_markup(view->out, "<div class='toolbar'>");
    kg_view_tabs(
        view, "sort", kg_text_or(kg_request_text(view->req, "sort"), "noise"),
        KG_PAIRS({ "noise", "Worst first" }, { "time", "Slowed most" }, { "name", "By name" }));
    kg_form_filter_begin(view, "project branch testbed benchmark q");
    kg_form_project(view, NULL);
    kg_form_text(view, "branch", "Branch");
    kg_form_text(view, "testbed", "Testbed");
    kg_form_text(view, "benchmark", "Benchmark");
    kg_form_text(view, "q", "Name contains");
    kg_form_filter_end(view, "Filter");
    kg_markup(view->out, "</div>");
}

struct kg_reply kg_pages_series_list(struct kg_request *req)
{
    struct kg_series_query query = kg_series_query(req, KG_NOISIEST_FIRST);
    struct kg_page page = kg_view_page(req, KG_ROWS_PER_PAGE);
    struct kg_series_list list = kg_store_list_series(req->store, &query, &page, req->arena);
    struct kg_view view = kg_view_begin(req, "/noise", "Series");

    kg_view_crumbs(&view, KG_LINK(req, "/noise", { "project", query.of.project }), "Benchmarks",
                   "Series");
    kg_view_heading(&view,
                    query.of.benchmark ? kg_html_name(req->arena, query.of.benchmark) : "Series",
                    "Each entry of a benchmark, on one testbed, through time.");
    write_filters(&view);
    kg_points_write_left_out(&view, &query.of);
    if (list.count == 0) {
        kg_view_empty(&view, "No series",
                      req->parameters.count ? "None matches these filters."
                                            : "Send benchmark result files to start some.");
        return kg_view_end(&view);
    }
    kg_view_offset_pager(&view, kg_series_list_write(&view, &list, query.order, page.limit),
                         list.count);
    return kg_view_end(&view);
}
