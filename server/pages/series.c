/* One series' page. */
#include "server/api/series.h"

#include <inttypes.h>
#include <math.h>

#include "server/pages/chart.h"
#include "server/pages/private.h"
#include "server/trends/threshold.h"
#include "validators/report/json.h"

enum { ROWS_SHOWN = 20, DAY = 24 * 3600 };

static void write_latest(const struct kg_view *view, const struct kg_series *series,
                         const struct kg_point *latest)
{
    struct kg_buffer *out = view->out;
    struct kg_arena *arena = view->arena;
    const double *values = latest->sample.values;

    if (!isnan(series->median_noise)) {
        kg_html_fact(out, "Recent median noise", kg_html_percent(arena, series->median_noise),
                     NULL);
        kg_html_fact(out, "Latest noise", kg_html_percent(arena, values[KG_NOISE_PERCENT]), NULL);
        kg_html_fact(out, "Threshold", kg_html_percent(arena, latest->facts.threshold), NULL);
    }
    kg_html_fact(out, "Latest time",
                 kg_metric_format(arena, KG_TIME_SECONDS, values[KG_TIME_SECONDS]), NULL);
    if (!isnan(series->time_change))
        kg_html_fact(out, "Against recent times",
                     kg_metric_format_change(arena, series->time_change), NULL);
    if (series->counts_flops)
        kg_html_fact(out, "Latest rate", kg_metric_format_flops(arena, values[KG_ITEMS_PER_SECOND]),
                     NULL);
    kg_html_fact(out, "Library", latest->facts.attributes[KG_LIBRARY], NULL);
}

static void write_head(const struct kg_view *view, const struct kg_series *series,
                       const struct kg_point *latest)
{
    struct kg_buffer *out = view->out;
    struct kg_arena *arena = view->arena;

    kg_markup(
        out, "<section class='card'><div class='title'><h1>%s <span class='lighter'>%s</span></h1>",
        series->benchmark, series->specialization);
    if (latest && latest->noisy)
        kg_html_badge(out, KG_TONE_WARNING, "Too noisy");
    if (series->stale)
        kg_html_badge(out, KG_TONE_PLAIN, "No longer measured");
    kg_markup(out, "</div><dl class='facts'>");
    kg_html_fact(out, "Project", kg_html_name(arena, series->project), NULL);
    kg_html_fact(out, "Branch", kg_html_name(arena, series->branch), NULL);
    kg_html_fact(out, "Testbed", kg_html_name(arena, series->testbed), NULL);
    kg_html_fact(out, "Variant", kg_html_name(arena, series->variant), NULL);
    kg_html_fact(out, "Points", kg_text_count(arena, (size_t)series->points), NULL);
    if (latest)
        write_latest(view, series, latest);
    kg_markup(out, "</dl>");
    if (latest && latest->facts.attributes[KG_KERNEL])
        kg_markup(out,
                  "<details class='padded kernel'><summary>Latest "
                  "kernel</summary><code>%s</code></details>",
                  latest->facts.attributes[KG_KERNEL]);
    kg_markup(out, "</section>\n");
}

/* The ready-made ranges count back from the newest point, so none is empty. */
static void write_ranges(const struct kg_view *view, int64_t newest)
{
    static const struct {
        const char *label;
        int64_t days;
    } ranges[] = { { "30 days", 30 }, { "90 days", 90 }, { "Year", 365 }, { "All", 0 } };
    const struct kg_request *req = view->req;
    const char *from = kg_request_text(req, "from"), *to = kg_request_text(req, "to");

    kg_markup(view->out, "<nav class='tabs' aria-label='Range'>");
    for (size_t i = 0; i < KG_COUNT(ranges); i++) {
        int64_t start = newest > ranges[i].days * DAY ? newest - ranges[i].days * DAY : 0;
        const char *date = ranges[i].days ? kg_html_date(view->arena, start) : NULL;
        kg_view_tab(view, KG_LINK_HERE(req, { "from", date }, { "to", NULL }, { "at", NULL }),
                    ranges[i].label, !to && kg_text_equal(from, date));
    }
    kg_markup(view->out, "</nav>");
    kg_form_filter_begin(view, "from to at");
    kg_form_date(view, "from", "From");
    kg_form_date(view, "to", "To");
    /* As a button of the form, CSV takes the dates as they are typed. Enter presses the first. */
    kg_markup(view->out,
              "<button>Apply</button><button name='format' value='csv'>CSV</button></form>");
}

static void write_views(const struct kg_view *view, const char *across)
{
    static const struct kg_pair views[] = { { NULL, "Alone" },
                                            { "testbeds", "Across testbeds" },
                                            { "branches", "Across branches" } };

    kg_markup(view->out, "<nav class='tabs' aria-label='View'>");
    for (size_t i = 0; i < KG_COUNT(views); i++)
        kg_view_tab(view, KG_LINK_HERE(view->req, { "across", views[i].name }, { "at", NULL }),
                    views[i].value, kg_text_equal(across, views[i].name));
    kg_markup(view->out, "</nav>");
}

static int newest_first(const void *left, const void *right)
{
    const struct kg_change_point *a = &((const struct kg_found_change *)left)->point;
    const struct kg_change_point *b = &((const struct kg_found_change *)right)->point;

    return a->time != b->time ? (a->time < b->time) - (a->time > b->time)
                              : (int)a->metric - (int)b->metric;
}

static struct kg_found_changes changes_within(const struct kg_view *view,
                                              const struct kg_points *points, int64_t to)
{
    static const enum kg_metric charted[] = { KG_NOISE_PERCENT, KG_TIME_SECONDS };
    struct kg_found_changes within = { 0 };

    for (size_t m = 0; m < KG_COUNT(charted); m++) {
        struct kg_found_changes changes =
            kg_changes_of_series(view->req->store, view->req->id, charted[m], to, view->arena);
        for (size_t i = 0; i < changes.count; i++) {
            if (changes.items[i].point.time >= points->items[0].sample.time)
                KG_PUSH(view->arena, &within, changes.items[i]);
        }
    }
    KG_SORT(&within, newest_first);
    return within;
}

static void write_when(const struct kg_view *view, int64_t time, int64_t run, const char *commit)
{
    kg_markup(view->out, "<td>%s</td><td>", kg_html_date(view->arena, time));
    kg_changes_write_run(view, run, commit);
    kg_markup(view->out, "</td>");
}

static void end_table(const struct kg_view *view, size_t count)
{
    kg_html_table_end(view->out);
    if (count > ROWS_SHOWN)
        kg_markup(view->out, "<p class='more'>and %s earlier; narrow the range to see them</p>",
                  kg_text_count(view->arena, count - ROWS_SHOWN));
    kg_markup(view->out, "</div>");
}

static void write_changes(const struct kg_view *view, const struct kg_series *series,
                          const struct kg_found_changes *changes, size_t points)
{
    kg_markup(view->out, "<div class='section'><h2>Change points</h2>");
    if (points > KG_SEARCHED_POINTS)
        kg_markup(view->out, "<p class='note'>Among the last %s points of the range.</p>",
                  kg_text_count(view->arena, KG_SEARCHED_POINTS));
    kg_markup(view->out, "</div><div class='card stacked'>");
    if (changes->count == 0) {
        kg_markup(view->out, "<p class='padded note'>No change of level was found.</p></div>");
        return;
    }
    kg_html_table_begin(view->out, "Change points", "Date|First run|Change|Level|Changed with it");
    for (size_t i = 0; i < changes->count && i < ROWS_SHOWN; i++) {
        const struct kg_change_point *point = &changes->items[i].point;
        kg_markup(view->out, "<tr>");
        write_when(
            view, point->time, point->run,
            kg_store_get_result_facts(view->req->store, series->id, point->result, view->arena)
                .commit);
        kg_changes_write_cells(view, series, point, changes->items[i].worse);
        kg_markup(view->out, "</tr>\n");
    }
    end_table(view, changes->count);
}

static void write_upgrades(const struct kg_view *view, const struct kg_upgrades *upgrades)
{
    if (upgrades->count == 0)
        return;
    kg_markup(view->out, "<h2>Drivers, compilers and kernels</h2><div class='card stacked'>");
    kg_html_table_begin(view->out, "Drivers, compilers and kernels", "Date|First run|What|Version");
    for (size_t i = 0; i < upgrades->count && i < ROWS_SHOWN; i++) {
        const struct kg_upgrade *upgrade = &upgrades->items[upgrades->count - 1 - i];
        const struct kg_point *point = upgrade->point;
        const char *after = point->facts.attributes[upgrade->attribute];
        kg_markup(view->out, "<tr>");
        write_when(view, point->sample.time, point->sample.run, point->facts.commit);
        kg_markup(view->out, "<td>%s</td><td>%s → %s</td></tr>\n",
                  kg_attribute_names[upgrade->attribute],
                  kg_changes_attribute(view, upgrade->attribute, upgrade->before, after),
                  kg_changes_attribute(view, upgrade->attribute, after, upgrade->before));
    }
    end_table(view, upgrades->count);
}

/* The line of a noise-thresholds file. A JSON string is a YAML one too. */
static const char *threshold_line(struct kg_arena *arena, const struct kg_series *series,
                                  double percent)
{
    const char *names[] = { series->benchmark, series->variant, series->specialization };
    const char *subject = series->testbed;
    struct kg_buffer line = { 0 };

    for (size_t i = 0; i < KG_COUNT(names); i++)
        subject = *names[i] ? kg_arena_printf(arena, "%s / %s", subject, names[i]) : subject;
    kg_json_append(&line, json_string(subject));
    kg_buffer_printf(&line, ": %g", percent);
    return kg_buffer_finish(&line, arena);
}

static void write_threshold(const struct kg_view *view, const struct kg_series *series)
{
    struct kg_threshold_advice advice =
        kg_threshold_advise(view->req->store, series->id, view->arena);
    struct kg_buffer *out = view->out;
    const char *since = advice.since == KG_NO_TIME
                            ? ""
                            : kg_arena_printf(view->arena, " since the noise %s on %s",
                                              advice.is_worse ? "rose" : "fell",
                                              kg_html_date(view->arena, advice.since));

    kg_markup(out, "<h2 id='threshold'>Suggested noise threshold</h2><div class='card padded'>");
    if (isnan(advice.percent)) {
        kg_markup(out, "<p class='note'>That takes %d noise figures, and it has %zu%s.</p></div>",
                  KG_FEWEST_FOR_THRESHOLD, advice.values, since);
        return;
    }
    kg_markup(out,
              "<p><strong>%g%%</strong> would have failed %zu of the last %zu runs%s.%s To use it, "
              "add this "
              "line to your <code>--noise-thresholds</code> file.</p><pre>%s</pre></div>",
              advice.percent, advice.over, advice.values,
              *since ? kg_arena_printf(view->arena, ", which are those%s", since) : "",
              advice.is_worse ? " It accepts that rise." : "",
              threshold_line(view->arena, series, advice.percent));
}

static const struct kg_point *point_before(const struct kg_view *view, const struct kg_point *point)
{
    struct kg_span span = kg_span_last(1);

    span.to = point->sample.time - 1;
    return kg_store_list_points(view->req->store, view->req->id, &span, view->arena).items;
}

static void write_left_out(const struct kg_view *view)
{
    struct kg_span span = kg_chart_span(view);

    span.which = KG_EXCLUDED_POINTS;
    struct kg_samples left =
        kg_store_list_samples(view->req->store, view->req->id, &span, view->arena);
    if (left.count)
        kg_markup(view->out,
                  "<p class='notice plain'>Left out of this range: %s excluded point%s, "
                  "<a href='%s'>the latest of %s</a>.</p>",
                  kg_text_count(view->arena, left.count), kg_text_plural(left.count),
                  kg_points_link_to_row(view, view->req->id, left.items[left.count - 1].time),
                  kg_html_date(view->arena, left.items[left.count - 1].time));
}

static void write_history(const struct kg_view *view, const struct kg_series *series)
{
    const struct kg_request *req = view->req;
    struct kg_span span = kg_chart_span(view);
    struct kg_points points = kg_store_list_points(req->store, req->id, &span, view->arena);
    if (points.count == 0) {
        kg_view_empty(view, "No measurements", "There are none in this range.");
        return;
    }
    struct kg_found_changes changes = changes_within(view, &points, span.to);
    struct kg_upgrades upgrades =
        kg_series_chart_upgrades(point_before(view, points.items), &points, view->arena);
    if (points.count == KG_CHARTED_POINTS)
        kg_markup(view->out, "<p class='notice plain'>These are the range’s newest %s points.</p>",
                  kg_text_count(view->arena, points.count));
    kg_markup(view->out, "<div class='card'>");
    kg_series_chart_write(view, series, &points, &changes, &upgrades);
    kg_markup(view->out, "</div>");
    write_changes(view, series, &changes, points.count);
    write_upgrades(view, &upgrades);
}

static void write_body(const struct kg_view *view, const struct kg_series *series, int64_t newest)
{
    const char *across = kg_request_text(view->req, "across");

    kg_markup(view->out, "<div class='toolbar'>");
    write_views(view, across);
    write_ranges(view, newest);
    kg_markup(view->out, "</div>\n");
    if (across) {
        kg_overlay_write(view, series,
                         kg_text_equal(across, "testbeds") ? KG_ACROSS_TESTBEDS
                                                           : KG_ACROSS_BRANCHES);
        return;
    }
    write_left_out(view);
    write_history(view, series);
    if (!isnan(series->median_noise))
        write_threshold(view, series);
    kg_points_write_table(view, series);
}

struct kg_reply kg_pages_series(struct kg_request *req)
{
    struct kg_span last = kg_span_last(1);
    struct kg_series series;

    if (!kg_series_find(req, &series))
        return kg_series_unknown(req);
    if (kg_request_text(req, "format"))
        return kg_link_redirect(
            req,
            KG_LINK(req, kg_arena_printf(req->arena, KG_API "/series/%" PRId64 "/points", req->id),
                    { "format", "csv" }, { "from", kg_request_text(req, "from") },
                    { "to", kg_request_text(req, "to") },
                    { "across", kg_request_text(req, "across") }));
    struct kg_points latest = kg_store_list_points(req->store, series.id, &last, req->arena);
    struct kg_view view = kg_view_begin(
        req, "/noise",
        kg_arena_printf(req->arena, "%s %s", series.benchmark, series.specialization));

    kg_view_crumbs(&view,
                   KG_LINK(req, "/series", { "project", series.project },
                           { "branch", series.branch }, { "benchmark", series.benchmark }),
                   kg_html_name(req->arena, series.benchmark),
                   kg_arena_printf(req->arena, "Series %" PRId64, series.id));
    write_head(&view, &series, latest.items);
    write_body(&view, &series, latest.count ? latest.items[0].sample.time : 0);
    return kg_view_end(&view);
}
