#include <inttypes.h>
#include <math.h>

#include "server/api/series.h"
#include "server/background.h"
#include "server/history/corrections.h"
#include "server/pages/private.h"

enum { POINTS_SHOWN = 10, NIGHTS_SHOWN = 3, ROWS_SEARCHED = 1000 };

const char *kg_points_link_to_row(const struct kg_view *view, int64_t series, int64_t time)
{
    const struct kg_request *req = view->req;

    return kg_arena_printf(view->arena, "%s#points",
                           KG_LINK(req, kg_link_id(req, "/series", series),
                                   { "from", kg_request_text(req, "from") },
                                   { "to", kg_request_text(req, "to") },
                                   { "at", kg_clock_format(view->arena, time) }));
}

const char *kg_points_link(const struct kg_view *view, int64_t series,
                           const struct kg_sample *sample)
{
    const char *run = kg_changes_run_link(view, sample->run);

    return run ? run : kg_points_link_to_row(view, series, sample->time);
}

static void write_buttons(const struct kg_view *view, int64_t series, const struct kg_point *point)
{
    const char *path = kg_arena_printf(view->arena, "/series/%" PRId64 "/exclude", series);
    const char *time = kg_clock_format(view->arena, point->sample.time);
    const char *run = kg_arena_printf(view->arena, "%" PRId64, point->sample.run);
    bool is_out = point->excluded & KG_EXCLUDED_ALONE;
    bool night_is_out = point->excluded & KG_EXCLUDED_WITH_NIGHT;

    kg_markup(view->out, "<div class='actions'>");
    if (is_out || !point->excluded)
        kg_view_button(view, KG_LINK(view->req, path, { "time", time }, { "run", run }), "excluded",
                       is_out ? "false" : "true", is_out ? "Include point" : "Exclude point");
    if (night_is_out || !(point->excluded & KG_EXCLUDED_WITH_RUN))
        kg_view_button(view, KG_LINK(view->req, path, { "time", time }), "excluded",
                       night_is_out ? "false" : "true",
                       night_is_out ? "Include night" : "Exclude night");
    kg_markup(view->out, "</div>");
}

static bool shows_flops(const struct kg_series *series)
{
    return series->counts_flops && isnan(series->median_noise);
}

static void write_row(const struct kg_view *view, const struct kg_series *series,
                      const struct kg_point *point)
{
    const struct kg_sample *sample = &point->sample;
    const char *figure =
        shows_flops(series)
            ? kg_metric_format_flops(view->arena, sample->values[KG_ITEMS_PER_SECOND])
            : kg_html_percent(view->arena, sample->values[KG_NOISE_PERCENT]);

    kg_markup(view->out, "<tr><td class='name'><span>%s, ",
              kg_html_time(view->arena, sample->time));
    kg_changes_write_run(view, sample->run, point->facts.commit);
    if (point->excluded)
        kg_markup(view->out, " <span class='tag'>%s</span>",
                  point->excluded & KG_EXCLUDED_WITH_NIGHT ? "excluded with its night"
                  : point->excluded & KG_EXCLUDED_WITH_RUN ? "excluded with its run"
                                                           : "excluded");
    kg_markup(view->out, "</span></td><td class='number'>");
    if (point->noisy)
        kg_html_badge(view->out, KG_TONE_WARNING, figure);
    else
        kg_markup(view->out, "%s", figure);
    kg_markup(view->out, "</td><td class='number'>%s</td>",
              kg_metric_format(view->arena, KG_TIME_SECONDS, sample->values[KG_TIME_SECONDS]));
    if (view->req->caller.role >= KG_ADMIN) {
        kg_markup(view->out, "<td>");
        write_buttons(view, series->id, point);
        kg_markup(view->out, "</td>");
    }
    kg_markup(view->out, "</tr>\n");
}

/* `earlier` is the time of the newest point that the table left out, or KG_NO_TIME. */
static void write_pager(const struct kg_view *view, int64_t series, int64_t at, int64_t earlier)
{
    kg_markup(view->out, "<nav class='pager' aria-label='Measurements'>");
    if (at != KG_NO_TIME)
        kg_markup(view->out, "<a class='button' href='%s#points'>Newest</a>",
                  KG_LINK_HERE(view->req, { "at", NULL }));
    if (earlier != KG_NO_TIME)
        kg_markup(view->out, "<a class='button' href='%s'>Earlier</a>",
                  kg_points_link_to_row(view, series, earlier == at ? earlier - 1 : earlier));
    kg_markup(view->out, "</nav>\n");
}

void kg_points_write_table(const struct kg_view *view, const struct kg_series *series)
{
    const struct kg_request *req = view->req;
    struct kg_span span = kg_span_last(POINTS_SHOWN + 1);
    int64_t at = kg_request_time(req, "at");
    bool is_admin = req->caller.role >= KG_ADMIN;

    span.from = kg_request_time(req, "from");
    span.to = at != KG_NO_TIME ? at : kg_request_time(req, "to");
    span.which = KG_ALL_POINTS;
    struct kg_points points = kg_store_list_points(req->store, series->id, &span, view->arena);
    if (points.count == 0)
        return;
    kg_markup(view->out, "<div class='section'><h2 id='points'>Measurements</h2>");
    if (is_admin)
        kg_markup(view->out,
                  "<p class='note'>Excluding a night takes out the runs of this branch on %s that "
                  "measured within 12 hours of the point. It can be undone here.</p>",
                  kg_html_name(view->arena, series->testbed));
    kg_markup(view->out, "</div><div class='card stacked'>");
    kg_html_table_begin(view->out, "Measurements",
                        kg_arena_printf(view->arena, "Measured|#%s|#Time%s",
                                        shows_flops(series) ? "Rate" : "Noise",
                                        is_admin ? "|#History" : ""));
    for (size_t i = 0; i < points.count && i < POINTS_SHOWN; i++)
        write_row(view, series, &points.items[points.count - 1 - i]);
    kg_html_table_end(view->out);
    kg_markup(view->out, "</div>");
    if (points.count > POINTS_SHOWN || at != KG_NO_TIME)
        write_pager(view, series->id, at,
                    points.count > POINTS_SHOWN ? points.items[0].sample.time : KG_NO_TIME);
}

void kg_points_write_left_out(const struct kg_view *view, const struct kg_benchmark_filter *filter)
{
    struct kg_span span = kg_span_last(ROWS_SEARCHED);
    const struct kg_trend *last = NULL;
    bool some_run_counts = false;
    size_t shown = 0;
    struct kg_run run;

    span.which = KG_EXCLUDED_POINTS;
    struct kg_trends left = kg_store_list_trends(view->req->store, filter, &span, view->arena);
    for (size_t i = left.count; i-- > 0 && shown <= NIGHTS_SHOWN;) {
        const struct kg_trend *row = &left.items[i];
        if (last && last->time - row->time < KG_NIGHT && last->run == row->run)
            continue;
        last = row;
        kg_markup(view->out,
                  shown++ ? "; " : "<p class='notice plain'>Excluded, and left out here: ");
        if (shown > NIGHTS_SHOWN) {
            kg_markup(view->out, "and earlier ones");
            break;
        }
        kg_markup(view->out, "%s on %s, ", kg_html_date(view->arena, row->time),
                  kg_html_name(view->arena, row->testbed));
        kg_changes_write_run(view, row->run, NULL);
        some_run_counts |=
            kg_store_get_run(view->req->store, row->run, NULL, view->arena, &run) && !run.excluded;
    }
    if (shown)
        kg_markup(view->out, ".%s</p>\n",
                  some_run_counts
                      ? " A run that measured more than that is not excluded itself, so its "
                        "findings still count for the project’s state."
                      : "");
}

void kg_points_write_contribution(const struct kg_view *view, const struct kg_run *run)
{
    struct kg_contribution gave = kg_store_get_contribution(view->req->store, run->id);
    bool can_exclude = view->req->caller.role >= KG_ADMIN && !run->excluded;

    if (gave.days == 0)
        kg_markup(view->out, "<p class='notice plain'>No series has a measurement from this run, "
                             "so excluding it changes no chart or alert.</p>\n");
    if (gave.first_run || gave.excluded_by) {
        kg_markup(view->out, "<p class='notice plain'>The same files came with ");
        kg_changes_write_run(view, gave.excluded_by ? gave.excluded_by : gave.first_run, NULL);
        kg_markup(view->out,
                  "%s. Their measurements count once, and not at all while either run is "
                  "excluded.</p>\n",
                  gave.excluded_by ? ", which is excluded" : "");
    }
    if (gave.excluded_points && !run->excluded)
        kg_markup(
            view->out,
            "<p class='notice plain'>%s of this run’s measurements %s excluded from charts and "
            "alerts. Its findings still count.</p>\n",
            kg_text_count(view->arena, (size_t)gave.excluded_points),
            gave.excluded_points == 1 ? "is" : "are");
    if (gave.days > 1 && can_exclude)
        kg_markup(
            view->out,
            "<p class='notice plain'>This run holds measurements of %s days, and excluding it "
            "takes them all out. To exclude one night or one point, open <a href='%s'>a series</a> "
            "and go to its Measurements.</p>\n",
            kg_text_count(view->arena, (size_t)gave.days),
            KG_LINK(view->req, "/series", { "project", run->project }, { "branch", run->branch }));
}

/* With a run it is one point, and without one its night. */
struct kg_reply kg_pages_exclude_points(struct kg_request *req)
{
    int64_t time = kg_request_time(req, "time"), run = kg_request_integer(req, "run", 0);
    const char *next = kg_request_text(req, "next");
    struct kg_series series;

    if (!kg_series_find(req, &series))
        return kg_series_unknown(req);
    struct kg_point_choice point = { .series = series.id, .run = run, .from = time, .to = time };
    struct kg_point_choice night = {
        .of = { .project = series.project, .branch = series.branch, .testbed = series.testbed },
        .from = time - KG_NIGHT + 1,
        .to = time + KG_NIGHT - 1,
    };
    kg_history_exclude_points(req->store, run ? &point : &night,
                              kg_text_equal(kg_request_text(req, "excluded"), "true"));
    kg_background_wake(req->daemon->alerts_thread);
    return kg_link_redirect(req,
                            kg_arena_printf(req->arena, "%s#points",
                                            next ? next : kg_link_id(req, "/series", series.id)));
}
