#include <inttypes.h>

#include "server/api/series.h"
#include "server/background.h"
#include "server/pages/private.h"
#include "server/store/trends/exclusions.h"

enum { POINTS_SHOWN = 10, DAY = 24 * 3600 };

static const char *link_to_row(const struct kg_view *view, int64_t series, int64_t time)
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

    return run ? run : link_to_row(view, series, sample->time);
}

static void write_buttons(const struct kg_view *view, int64_t series, const struct kg_point *point)
{
    const char *path = kg_arena_printf(view->arena, "/series/%" PRId64 "/exclude", series);
    const char *time = kg_clock_format(view->arena, point->sample.time);
    const char *run = kg_arena_printf(view->arena, "%" PRId64, point->sample.run);
    bool is_out = point->excluded & KG_EXCLUDED_ALONE;

    if (point->excluded & KG_EXCLUDED_WITH_RUN && !is_out)
        return;
    kg_markup(view->out, "<div class='actions'>");
    kg_view_button(view, KG_LINK(view->req, path, { "time", time }, { "run", run }), "excluded",
                   is_out ? "false" : "true", is_out ? "Include point" : "Exclude point");
    kg_view_button(view, KG_LINK(view->req, path, { "time", time }), "excluded",
                   is_out ? "false" : "true", is_out ? "Include day" : "Exclude day");
    kg_markup(view->out, "</div>");
}

static void write_row(const struct kg_view *view, int64_t series, const struct kg_point *point)
{
    const struct kg_sample *sample = &point->sample;
    const char *noise = kg_html_percent(view->arena, sample->values[KG_NOISE_PERCENT]);

    kg_markup(view->out, "<tr><td class='name'><span>%s, ",
              kg_html_time(view->arena, sample->time));
    kg_changes_write_run(view, sample->run, point->facts.commit);
    if (point->excluded)
        kg_markup(view->out, " <span class='tag'>%s</span>",
                  point->excluded & KG_EXCLUDED_WITH_RUN ? "excluded with its run" : "excluded");
    kg_markup(view->out, "</span></td><td class='number'>");
    if (point->noisy)
        kg_html_badge(view->out, KG_TONE_WARNING, noise);
    else
        kg_markup(view->out, "%s", noise);
    kg_markup(view->out, "</td><td class='number'>%s</td>",
              kg_metric_format(view->arena, KG_TIME_SECONDS, sample->values[KG_TIME_SECONDS]));
    if (view->req->caller.role >= KG_ADMIN) {
        kg_markup(view->out, "<td>");
        write_buttons(view, series, point);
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
                  link_to_row(view, series, earlier == at ? earlier - 1 : earlier));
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
                  "<p class='note'>Excluding a day takes out every benchmark of this branch on %s. "
                  "It can be undone here.</p>",
                  kg_html_name(view->arena, series->testbed));
    kg_markup(view->out, "</div><div class='card stacked'>");
    kg_html_table_begin(view->out, "Measurements",
                        is_admin ? "Measured|#Noise|#Time|#History" : "Measured|#Noise|#Time");
    for (size_t i = 0; i < points.count && i < POINTS_SHOWN; i++)
        write_row(view, series->id, &points.items[points.count - 1 - i]);
    kg_html_table_end(view->out);
    kg_markup(view->out, "</div>");
    if (points.count > POINTS_SHOWN || at != KG_NO_TIME)
        write_pager(view, series->id, at,
                    points.count > POINTS_SHOWN ? points.items[0].sample.time : KG_NO_TIME);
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
    if (gave.days > 1 && can_exclude)
        kg_markup(
            view->out,
            "<p class='notice plain'>This run holds measurements of %s days, and excluding it "
            "takes them all out. To exclude one day or one point, open <a href='%s'>a series</a> "
            "and go to its Measurements.</p>\n",
            kg_html_count(view->arena, (size_t)gave.days),
            KG_LINK(view->req, "/series", { "project", run->project }, { "branch", run->branch }));
}

/* With a run it is one point, and without one the day. */
struct kg_reply kg_pages_exclude_points(struct kg_request *req)
{
    int64_t time = kg_request_time(req, "time"), run = kg_request_integer(req, "run", 0);
    const char *next = kg_request_text(req, "next");
    struct kg_series series;

    if (!kg_series_find(req, &series))
        return kg_series_unknown(req);
    struct kg_point_choice point = { .series = series.id, .run = run, .from = time, .to = time };
    struct kg_point_choice day = {
        .of = { .project = series.project, .branch = series.branch, .testbed = series.testbed },
        .from = time - time % DAY,
        .to = time - time % DAY + DAY - 1,
    };
    kg_store_exclude_points(req->store, run ? &point : &day,
                            kg_text_equal(kg_request_text(req, "excluded"), "true"));
    kg_background_wake(req->daemon->alerts_thread);
    return kg_link_redirect(req,
                            kg_arena_printf(req->arena, "%s#points",
                                            next ? next : kg_link_id(req, "/series", series.id)));
}
